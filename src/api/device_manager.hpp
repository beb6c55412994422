// This machine's devices, which are opened when they are first needed and then kept open.
#pragma once

#include "core/discovery.hpp"
#include "engine/worker_thread.hpp"

namespace sluice {

class DeviceManager {
public:
    DeviceList list();

    /// Checks the options, and returns a worker thread for each device that they select. A device
    /// that failed in an earlier search is opened afresh. Throws InputError for a bad option, and
    /// DeviceError if a device that was asked for is missing.
    WorkerThreads select(const DeviceOptions& options, const Callbacks& callbacks);

    /// Replaces the worker of a device that select() has returned, with one on a fresh device. If
    /// `program` is not empty, a process of that program drives it until the worker is given up.
    std::shared_ptr<WorkerThread> reopen(const DeviceInfo& device, const std::string& program);

    /// The tuning store. It exists only after the first select().
    TuningStore& store() { return *store_; }

private:
    const Discovery& discover(Backend backend);
    void retire_cpu_if_busy();

    std::shared_ptr<TuningStore> store_;
    std::optional<unsigned> threads_;
    std::map<Backend, Discovery> discoveries_;
    std::map<std::string, std::shared_ptr<WorkerThread>> worker_threads_;
    WorkerThreads retired_; // CPU workers that were still busy with a stopped search.
};

} // namespace sluice
