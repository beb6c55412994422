// A job and a device that do no hashing, with which tests drive the search loop.
#pragma once

#include "core/device.hpp"
#include "core/job.hpp"
#include "engine/worker_thread.hpp"
#include "support/cue.hpp"

namespace sluice::test {

/// Returns a job that passes the indices in `passing`, and every multiple of `every` unless that is
/// 0. Its hit_chance() is `claimed_chance`, and its tuning_space() is `space`.
JobPtr listed_job(std::vector<u64> passing, u64 every = 0, double claimed_chance = 1e-9,
                  TuningSpace space = {"listed", {"only"}});

/// Returns a job whose kernels count the multiples of `every`.
JobPtr counting_job(u64 every);

/// A batch as a script sees it.
struct Batch {
    Range range;
    Tuning tuning;
    unsigned serial = 0; ///< Counts the device's batches from 0, leaving out self-tests.
    bool is_self_test = false;
    std::string kernel; ///< The name of the variant, or "general".
};

/// Hooks that decide how a scripted device behaves. Without any, it is correct and instant.
struct Script {
    /// Called with a batch's true hits when the worker waits for it. It may change them, block or
    /// throw.
    std::function<void(const Batch&, ReportedHits&)> on_batch;
    std::function<void(const Batch&)> on_launch;
    std::function<void(const Tuning&)> on_load;
    /// Called for a compilation in the background. With this hook, no kernel is compiled at first.
    std::function<void(const Kernel&, const std::stop_token&)> on_compile;
    u64 wave = 1000; ///< The number of indices that fills the device once.
};

/// Returns a script that calls `act` only on real work, so that it passes the self-test.
Script on_work(const std::function<void(const Batch&, ReportedHits&)>& act);

/// Returns a correct device that starts only after `cue`, so that another device is sure to get
/// work.
Script waiting_for(Cue& cue);

std::unique_ptr<Device> scripted_device(const std::string& id, Script script = {});

/// Returns a worker thread for each script, on devices named "gpu0", "gpu1" and so on.
WorkerThreads scripted_workers(
    const std::vector<Script>& scripts,
    const std::shared_ptr<TuningStore>& store = std::make_shared<TuningStore>(std::nullopt));

} // namespace sluice::test
