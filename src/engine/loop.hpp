// The search loop, which offline searches, trials and the miner all use.
#pragma once

#include "engine/device_supervisor.hpp"

namespace sluice {

/// Devices work through a source, each on its own thread, for as long as the Loop lives. The thread
/// that makes the loop is its owner, and must keep calling wait().
class Loop {
public:
    /// Starts the workers. `source` must outlive the loop, and until then may be accessed only
    /// through with_source().
    Loop(const WorkerThreads& worker_threads, WorkSource& source, const DeviceOptions& options,
         Callbacks callbacks, Supervision supervision = {});
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    /// Detaches the workers from the source. It does not wait for them.
    ~Loop();

    /// Sleeps until the source is done or has results, but for no longer than `seconds` or 20 ms.
    /// It then runs the callbacks, and returns false if the user wants to stop. Throws what
    /// Scheduler::wait and DeviceSupervisor::update throw.
    bool wait(double seconds = 1);

    /// Starts no more batches, and waits for those in flight, for up to 1 s plus twice the maximum
    /// latency.
    void drain();

    /// Stops or resumes giving work to a device, which is numbered by its place in
    /// `worker_threads`.
    void pause(std::size_t device, bool paused) { scheduler_->pause(device, paused); }

    /// Calls `use` under the loop's lock, and returns its result. Any thread may call this.
    template <class Use> auto with_source(const Use& use) { return scheduler_->with_source(use); }
    [[nodiscard]] Scheduler::Snapshot snapshot() const { return scheduler_->snapshot(); }

private:
    void deliver_notices();

    DeviceOptions options_;
    Callbacks callbacks_;
    std::shared_ptr<Scheduler> scheduler_;
    DeviceSupervisor devices_;
};

/// Returns the maximum latency of `launch`, lowered to `seconds` but not below the default. This
/// keeps the work in flight from carrying a short run far past its end.
inline double latency_within(const LaunchOptions& launch, double seconds) {
    return std::min(launch.max_latency, std::max(LaunchOptions{}.max_latency, seconds));
}

} // namespace sluice
