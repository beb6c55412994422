// Everything that the threads of one search loop share, behind one lock.
#pragma once

#include "core/device.hpp"
#include "engine/work_source.hpp"
#include "util/clock.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>

namespace sluice {

/// Tells the workers of a loop apart. A device that is restarted keeps its number, and its new
/// worker has the next generation. So a hung worker that wakes cannot touch its successor's leases.
struct WorkerId {
    std::size_t device = 0;
    unsigned generation = 0;
};

/// Leases a source's work to devices, and keeps each lease until its device returns it. If a device
/// fails or times out, it is dropped: its leases go back to the source, and its later results are
/// ignored. Devices are numbered by their place in `device_ids`.
///
/// A worker may outlive its loop. The scheduler is therefore held by shared_ptr, and does not touch
/// the source after close().
class Scheduler {
public:
    Scheduler(WorkSource& source, const std::vector<std::string>& device_ids);

    // The workers make these calls. A worker returns its leases in the order that it took them.

    /// The work that a worker can launch with the program that it has loaded.
    struct Request {
        const Job* job = nullptr;
        Range within;    ///< The range of the worker's plan.
        Count count = 0; ///< The batch size that it wants.
        u32 span = 1;    ///< Where possible, the batch ends on a multiple of this.
    };
    /// Leases the next batch to `worker`. If the next work is for another job than the request's,
    /// or starts outside its range, nothing is leased: the result has that work's job and first
    /// index, and a count of 0, so that the worker can prepare for it.
    ///
    /// Returns nullopt if no work is available. With `block`, it waits for work, and returns
    /// nullopt only once the search is over for this device.
    std::optional<Lease> take(WorkerId worker, const Request& request, bool block);
    /// Completes the first `count` indices of the device's oldest lease. If any are left, they stay
    /// its oldest lease.
    void finish(WorkerId worker, Count count, Findings findings);
    /// Returns the device's oldest lease to the source, to be searched again.
    void give_back(WorkerId worker);
    /// Counts hits that failed verification, and warns of them.
    void report_false_hits(WorkerId worker, u64 count);
    /// Has the source reopen what the device has finished, because its results may be wrong.
    void reopen_finished(WorkerId worker);
    /// Returns the job that the source would hand out now, or null.
    [[nodiscard]] JobPtr next_job() const;
    /// Whether `range` is still needed, and no lower index is waiting for a device.
    [[nodiscard]] bool is_most_urgent(Range range) const;
    /// Ends the search at an index that cannot be tested. Returns false if the source cannot.
    bool stop_at(const UntestableIndex& failure);
    /// Records that the device's thread is about to test `index` with the reference. This restarts
    /// the device's timeout.
    void report_checking(WorkerId worker, u64 index);
    /// Marks the device as preparing, until it next takes a lease.
    void report_preparing(WorkerId worker);
    /// Records the progress of a dataset's build. Returns whether the build is still needed.
    bool report_build(WorkerId worker, const Build& build);
    void report_tuning(WorkerId worker, const Tuning& tuning, const LaunchShape& shape);
    /// Queues a message for the user, which the owner collects with take_notices().
    void add_notice(const std::string& notice);
    /// Does the same, unless a cause with this key has been reported before.
    void add_notice_once(const StopCause& cause);
    /// Reports a worker's exception. An InputError ends the search, and any other drops the device.
    void fail(WorkerId worker, const std::exception_ptr& error);
    [[nodiscard]] BatchPolicy batch_policy() const { return batch_policy_; }

    // The loop's owner makes these calls.

    /// A device that has been dropped.
    struct Failure {
        std::size_t device = 0;
        std::string cause;
        bool had_worked = false;        ///< Whether it finished a batch since it was last started.
        bool needs_new_process = false; ///< Whether it threw DriverLost.
    };
    /// Sleeps until the source is done or has results, a device fails, or `max_sleep` has passed.
    /// Drops each device that has not answered for `device_timeout` seconds. Returns the devices
    /// that were dropped since the last call, and rethrows a worker's InputError. A device that is
    /// preparing gets longer, unless `batch_calls` shows it in one BatchWatch::current_call.
    std::vector<Failure> wait(Seconds max_sleep, double device_timeout,
                              std::span<const u64> batch_calls = {});
    [[nodiscard]] bool is_done() const;
    /// Lets a dropped device work again, and returns the id for its new worker.
    WorkerId readmit(std::size_t device);
    /// Stops handing out work, and waits up to `timeout` for the batches in flight. Returns the
    /// failures that wait() has not returned.
    std::vector<Failure> drain(Seconds timeout);
    /// A paused device gets no more work, and does not time out for being idle.
    void pause(std::size_t device, bool paused);
    /// Detaches the source, which ends the search for every worker.
    void close();

    /// Calls `use` under the lock, and wakes the workers in case it changed the source.
    template <class Use> auto with_source(const Use& use) {
        const std::scoped_lock lock(mutex_);
        wake_workers_.notify_all();
        return use();
    }

    /// What a device is doing, beyond what its public DeviceReport says.
    struct Activity {
        LaunchShape shape;
        double latency = 0; ///< Mean seconds from taking a lease to finishing it.
        std::optional<Build> build;
        bool is_preparing = false;
        unsigned generation = 0; ///< How often the device has been restarted.
    };
    struct Snapshot {
        std::vector<DeviceReport> devices;
        std::vector<Activity> activities; ///< In the same order as `devices`.
        double seconds = 0;               ///< Time during which some device was working.
        double setup_seconds = 0;         ///< Time during which none was.
        bool preparing = false;           ///< Whether none is working now.
    };
    [[nodiscard]] Snapshot snapshot() const;
    std::vector<std::string> take_notices();

private:
    enum class Phase : u8 { preparing, working, dropped };
    struct DeviceState {
        DeviceReport report;
        Phase phase = Phase::preparing;
        Activity activity;
        std::deque<std::pair<Lease, Clock::time_point>> leases;
        bool paused = false;
        bool has_worked = false;
        double finished_batches = 0;
        // The lowest index finished since the last reopen_finished().
        std::optional<u64> lowest_finished;
        double silent_seconds = 0; // How long an answer from the device has been awaited.
        u64 batch_call = 0;
        std::optional<u64> checking; // The index that its thread has given to the reference.
        std::optional<Clock::time_point> first_batch;
    };

    /// Returns the state of the worker's device, or null if the search is closed or the worker has
    /// been dropped.
    DeviceState* state_of(WorkerId worker);
    [[nodiscard]] std::size_t devices_in(Phase phase) const;
    void set_phase(DeviceState& state, Phase phase);
    void time_out(std::size_t device, double seconds);
    void drop(std::size_t device, const std::string& why, bool needs_new_process = false);

    mutable std::mutex mutex_;
    std::condition_variable wake_workers_;
    std::condition_variable wake_owner_;
    WorkSource* source_;
    BatchPolicy batch_policy_;
    std::vector<DeviceState> devices_;
    bool draining_ = false;
    std::exception_ptr input_error_;
    std::vector<Failure> failures_;
    std::vector<std::string> notices_;
    std::set<std::string> reported_causes_;
    Clock::time_point last_phase_change_ = Clock::now();
    double seconds_ = 0;
    double setup_seconds_ = 0;
};

} // namespace sluice
