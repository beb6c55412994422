#include "engine/trial.hpp"

#include "engine/loop.hpp"

namespace sluice {
namespace {

/// A trial's hits are not used, so a lease that is given back is not searched again. It does not
/// count towards the rate either.
class EndlessSource final : public WorkSource {
public:
    explicit EndlessSource(const JobSeries& jobs) : jobs_(&jobs) { start_next_job(); }

    [[nodiscard]] BatchPolicy batch_policy() const override {
        return {.may_tune = false, .follows_chain = jobs_->follows_chain};
    }

    [[nodiscard]] std::optional<Lease> next() const override { return remaining_; }

    void take(const Lease& lease) override {
        remaining_.range = Range::between(lease.range.end(), remaining_.range.end());
        if (remaining_.range.empty()) {
            start_next_job();
        }
    }

    void finish(const Lease& /*lease*/, Findings /*findings*/) override {}
    void give_back(const Lease& /*lease*/) override {}

private:
    void start_next_job() {
        remaining_.job = jobs_->make(serial_++);
        remaining_.range = trial_range(*remaining_.job);
    }

    const JobSeries* jobs_;
    u32 serial_ = 0;
    Lease remaining_;
};

void require_no_failure(const Scheduler::Snapshot& snapshot) {
    for (const DeviceReport& device : snapshot.devices) {
        if (!device.error.empty() || device.false_hits > 0) {
            throw DeviceError(
                format("{} failed: {}", device.id,
                       device.error.empty() ? "it reported a false hit" : device.error));
        }
    }
}

} // namespace

Range trial_range(const Job& job) {
    const Range domain = job.domain();
    return domain.count > Count{2} * typical_index ? Range::between(typical_index, domain.end())
                                                   : domain;
}

std::optional<Scheduler::Snapshot> run_trial(const WorkerThreads& worker_threads,
                                             const JobSeries& jobs, double seconds,
                                             const DeviceOptions& options,
                                             const Callbacks& callbacks,
                                             const std::function<void()>& while_working) {
    EndlessSource source(jobs);
    DeviceOptions bounded = options;
    bounded.launch.max_latency = latency_within(options.launch, seconds / 2);
    Loop loop(worker_threads, source, bounded, callbacks);
    // The batches in flight at the end still count, so stop handing out work that much earlier.
    const double until = std::max(seconds - bounded.launch.max_latency, seconds / 2);
    for (double worked = 0; worked < until;) {
        if (!loop.wait(std::max(until - worked, 0.001))) {
            return std::nullopt;
        }
        const Scheduler::Snapshot snapshot = loop.snapshot();
        require_no_failure(snapshot);
        if (while_working && !snapshot.preparing) {
            while_working();
        }
        worked = std::ranges::min(snapshot.devices, {}, &DeviceReport::seconds).seconds;
    }
    loop.drain();
    Scheduler::Snapshot snapshot = loop.snapshot();
    require_no_failure(snapshot);
    return snapshot;
}

} // namespace sluice
