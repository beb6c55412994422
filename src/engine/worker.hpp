// Keeps one device busy: takes leases, launches them as batches, and verifies their hits.
#pragma once

#include "engine/batch_sizer.hpp"
#include "engine/loader.hpp"
#include "engine/recount.hpp"
#include "engine/scheduler.hpp"
#include "engine/specialiser.hpp"
#include "tune/auto_tuner.hpp"

namespace sluice {

/// A worker keeps its loaded program, its passed self-tests and its batch size from one search to
/// the next. Only one thread at a time may use it.
class Worker {
public:
    Worker(std::shared_ptr<Device> device, std::shared_ptr<TuningStore> store)
        : device_(std::move(device)), loader_(*device_), specialiser_(*device_),
          auto_tuner_(device_->info(), std::move(store)) {}

    /// Works for `scheduler` until the search is over. An InputError goes to the scheduler. A
    /// failure of the device is returned, and the worker must not be used again after that.
    [[nodiscard]] std::exception_ptr serve(Scheduler& scheduler, WorkerId id,
                                           const LaunchOptions& options);

private:
    struct InFlight {
        Lease lease;
        std::unique_ptr<QueuedBatch> queued;
        Clock::time_point launched;
    };

    void run();
    /// Launches the next batch, or gets ready for it. Returns false if neither is possible now.
    bool start_next();
    [[nodiscard]] Scheduler::Request request() const;
    PlannedJob plan_job(const JobPtr& job, u64 index);
    /// Whether `next` can run on the loaded program with only new constants.
    [[nodiscard]] bool fits_loaded_program(const PlannedJob& next) const;
    void switch_to(PlannedJob next);
    void load_program(PlannedJob next);
    /// Whether a blockchain has moved on to a job that needs other datasets.
    [[nodiscard]] bool is_outdated(const PlannedJob& planned) const;
    /// On a blockchain, starts preparing the current job's successor.
    void look_ahead();
    /// Waits for the oldest batch in flight, verifies its hits, and returns its lease.
    void complete_oldest();
    /// These two finish as much of a batch as has been tested, and return how many indices that is.
    /// The first returns nullopt if it has given the whole lease back.
    std::optional<Count> finish_hits(const Lease& lease, ReportedHits found);
    Count finish_counts(const Lease& lease, ReportedHits found, double seconds);

    /// Returns the rest of a lease, at whose first index the kernel has stopped.
    void step_past_stop(const Job& job, Range rest);
    void recover_from_false_hits(u64 false_hits);

    std::shared_ptr<Device> device_;
    Loader loader_;
    Specialiser specialiser_;
    AutoTuner auto_tuner_;
    BatchSizer batch_sizer_;
    Recounter recounter_;

    Scheduler* scheduler_ = nullptr;
    WorkerId id_;
    LaunchOptions options_;

    PlannedJob current_;   // Its job is null when the next work must be planned afresh.
    TestedProgram tested_; // The program that runs current_.
    std::deque<InFlight> in_flight_;
    bool looked_ahead_ = false;
    unsigned outdated_builds_ = 0; // In a row.
    Clock::time_point last_completion_;
    double false_hit_score_ = 0;
};

} // namespace sluice
