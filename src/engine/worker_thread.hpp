// Runs a device's worker on a thread of its own.
#pragma once

#include "core/device.hpp"
#include "engine/scheduler.hpp"
#include "tune/store.hpp"

#include <future>
#include <thread>

namespace sluice {

/// Returns how long the batches that are in flight at the end of a search may take.
inline Seconds batch_timeout_after_search(const LaunchOptions& options) {
    return Seconds(1 + (2 * options.max_latency));
}

/// A search does not wait for a worker that it no longer needs, such as one that is still
/// compiling. The thread of the next search waits for it instead, and so does the destructor.
class WorkerThread {
public:
    WorkerThread(std::shared_ptr<Device> device, std::shared_ptr<TuningStore> store);
    WorkerThread(const WorkerThread&) = delete;
    WorkerThread& operator=(const WorkerThread&) = delete;
    /// Waits up to 60 s for the thread, or not at all if the device has hung, and then detaches it.
    ~WorkerThread();

    [[nodiscard]] const DeviceInfo& info() const { return device_->info(); }
    [[nodiscard]] Device& device() const { return *device_; }

    /// Starts serving `scheduler`, and returns at once.
    void start(std::shared_ptr<Scheduler> scheduler, WorkerId id, const LaunchOptions& options);

    /// Whether the device has failed or hung, in which case this object should be replaced. Call
    /// it only between searches. It waits for any batches that the last search left in flight, and
    /// gives the device up if they take longer than batch_timeout_after_search().
    [[nodiscard]] bool is_lost();
    /// Whether the worker is still occupied with the last search, after a `wait` for it.
    [[nodiscard]] bool is_busy(Seconds wait = Seconds(0.2)) const;
    /// See BatchWatch::current_call.
    [[nodiscard]] u64 batch_call() const;
    /// Records that a search has dropped the device, and frees the device if that is possible.
    void give_up();

private:
    struct Shared;

    std::shared_ptr<Device> device_;
    std::shared_ptr<Shared> shared_;
    Seconds batch_timeout_{};
    std::future<void> finished_;
    std::thread thread_;
};

using WorkerThreads = std::vector<std::shared_ptr<WorkerThread>>;

} // namespace sluice
