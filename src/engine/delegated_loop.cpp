#include "engine/delegated_loop.hpp"

#include "core/callbacks.hpp"

namespace sluice {

bool DelegatedLoop::wait(double seconds) {
    assign_parts();
    for (Delegate::Finished& finished : delegate_->collect(std::clamp(seconds, 0.0, 0.1))) {
        receive(std::move(finished));
    }
    cancel_unless([&](Range range) { return tracker_->needs(range); });
    return !wants_stop(*callbacks_);
}

void DelegatedLoop::drain() {
    cancel_unless([](Range) { return false; });
}

Scheduler::Snapshot DelegatedLoop::snapshot() const {
    DeviceReport report = report_;
    report.id = "cluster";
    report.seconds = seconds_since(started_);
    return {{report}, {{}}, report.seconds, 0, report.searched == 0};
}

void DelegatedLoop::assign_parts() {
    while (auto lease = tracker_->next()) {
        lease->range.count = std::min(lease->range.count, delegate_->room());
        if (lease->range.empty()) {
            return;
        }
        tracker_->take(*lease);
        outstanding_[lease->range.first] = *lease;
        delegate_->begin(
            {lease->range.first, lease->range.count, tracker_->collector().score_limit()});
    }
}

void DelegatedLoop::receive(Delegate::Finished finished) {
    const auto part = outstanding_.extract(finished.start);
    if (part.empty()) {
        return;
    }
    const Lease& lease = part.mapped();
    if (finished.is_given_back) {
        tracker_->give_back(lease);
        return;
    }
    if (finished.counts.size() != counters_) {
        throw DeviceError(format("the cluster returned {} counts for a part, and not {}",
                                 finished.counts.size(), counters_));
    }
    std::ranges::sort(finished.hits);
    std::vector<Hit> hits;
    for (const u64 index : finished.hits) {
        const bool possible =
            lease.range.contains(index) && (hits.empty() || hits.back().index < index);
        auto hit = possible ? job_->check(index) : std::nullopt;
        if (!hit) {
            throw DeviceError(format(
                "the cluster reported index {} as a hit, but it failed verification", index));
        }
        hits.push_back(std::move(*hit));
    }
    report_.searched += lease.range.count;
    report_.hits += hits.size();
    tracker_->finish(lease, {std::move(hits), std::move(finished.counts)});
}

void DelegatedLoop::cancel_unless(const std::function<bool(Range)>& is_wanted) {
    std::erase_if(outstanding_, [&](const auto& part) {
        if (is_wanted(part.second.range)) {
            return false;
        }
        delegate_->cancel(part.first);
        return true;
    });
}

} // namespace sluice
