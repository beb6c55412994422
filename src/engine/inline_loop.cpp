#include "engine/inline_loop.hpp"

#include "core/callbacks.hpp"
#include "engine/verify.hpp"
#include "tune/choice.hpp"

namespace sluice {

std::vector<Hit> InlineRunner::run(Lease& lease) {
    const u64 first = lease.range.first;
    if (lease.job != current_.job || !current_.plan.range.contains(first)) {
        const Tuning tuning = lease.job == current_.job
                                  ? current_.tuning
                                  : default_tuning(lease.job->tuning_space(info()), info());
        PlannedJob next{lease.job, tuning, lease.job->plan(first, info(), tuning)};
        current_.job = nullptr;
        tested_ = loader_.load(next, std::move(tested_), [](const Build&) {});
        current_ = std::move(next);
    }
    // One item in each lane is the least that the kernel can do, and wastes the least after a hit.
    const u32 span = current_.plan.kernel.span;
    const u64 wave = (tested_.program->shape().resident_threads * span) - (first % span);
    lease.range = intersect(lease.range, current_.plan.range);
    lease.range.count = std::min<Count>({lease.range.count, wave, hit_capacity});
    VerifiedHits verified = verify(
        *lease.job, lease.range,
        tested_.program->launch(current_.plan.constants, lease.range)->wait(), true, [](u64) {});
    if (verified.false_hits > 0) {
        throw DeviceError(format("{} reported a hit that failed verification", info().id));
    }
    return std::move(verified.hits);
}

bool InlineLoop::wait(double seconds) {
    const auto started = Clock::now();
    while (auto lease = tracker_->next()) {
        std::vector<Hit> hits = runner_->run(*lease);
        report_.searched += lease->range.count;
        report_.hits += hits.size();
        report_.tuning = runner_->tuning();
        tracker_->take(*lease);
        tracker_->finish(*lease, {std::move(hits)});
        if (seconds_since(started) >= std::min(seconds, 0.02)) {
            break;
        }
    }
    report_.seconds += seconds_since(started);
    return !wants_stop(*callbacks_);
}

Scheduler::Snapshot InlineLoop::snapshot() const {
    DeviceReport report = report_;
    report.id = runner_->info().id;
    return {{report}, {{}}, report.seconds, 0, report.searched == 0};
}

} // namespace sluice
