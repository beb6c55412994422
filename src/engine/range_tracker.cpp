#include "engine/range_tracker.hpp"

#include <utility>

namespace sluice {

RangeTracker::RangeTracker(Range range, CollectorPtr collector)
    : collector_(std::move(collector)), needed_(range), resumed_end_(range.first),
      collected_end_(range.first) {
    untaken_.add(range);
    unfinished_.add(range);
}

std::optional<Lease> RangeTracker::next() const {
    const auto range = untaken_.front();
    if (!range || has_unreliable_hits_) {
        return std::nullopt;
    }
    // Results that wait for the lowest untested range must not keep it from being handed out.
    const bool is_lowest = range->first == lowest_untested();
    if (collector_->final_hit_count() + (is_lowest ? 0 : waiting_hits_) > max_waiting_hits ||
        (!is_lowest && waiting_counts_ > max_waiting_counts)) {
        return std::nullopt;
    }
    return Lease{collector_->job(), *range};
}

void RangeTracker::take(const Lease& lease) { untaken_.remove(lease.range); }

void RangeTracker::give_back(const Lease& lease) { untaken_.add(intersect(lease.range, needed_)); }

void RangeTracker::finish(const Lease& lease, Findings findings) {
    if (done() || (failure_ && !needs(lease.range))) {
        return;
    }
    mark_finished(lease.range);
    if (collector_->needs_order()) {
        waiting_hits_ += findings.hits.size();
        waiting_counts_ += findings.counts.size();
        waiting_[lease.range.first] = {lease.range, std::move(findings)};
        collect_waiting();
    } else {
        collector_->add(std::move(findings));
    }
    drop_needless_indices();
}

void RangeTracker::resume(SavedProgress progress) {
    for (const Range range : progress.finished) {
        mark_finished(range);
        resumed_end_ = collected_end_ = range.end();
    }
    collector_->resume(std::move(progress.findings));
    drop_needless_indices();
}

void RangeTracker::reopen(u64 first) {
    if (!collector_->reopen() && has_collected_hits_) {
        has_unreliable_hits_ = true;
        failure_.reset();
    }
    forget_waiting_from(0);
    collected_end_ = resumed_end_;
    const Range reopened =
        Range::between(collector_->needs_order() ? resumed_end_ : first, needed_.end());
    for (const Range finished : finished_.ranges()) {
        const Range range = intersect(finished, reopened);
        finished_.remove(range);
        untaken_.add(range);
        unfinished_.add(range);
        searched_ -= range.count;
    }
}

bool RangeTracker::stop_at(const UntestableIndex& failure) {
    if (!needed_.contains(failure.index())) {
        return true;
    }
    failure_ = failure;
    drop_from(failure.index());
    // A checkpoint must not call a range finished if its results are dropped.
    collector_->forget_from(failure.index());
    forget_waiting_from(failure.index());
    for (const Range finished : finished_.ranges()) {
        if (finished.first > failure.index()) {
            finished_.remove(finished);
            searched_ -= finished.count;
        }
    }
    return true;
}

SavedProgress RangeTracker::saved_progress() const {
    SavedProgress progress{{}, collector_->held()};
    if (!collector_->needs_order()) {
        progress.finished = finished_.ranges();
    } else if (collected_end_ > needed_.first) {
        progress.finished = {Range::between(needed_.first, collected_end_)};
    }
    return progress;
}

std::optional<u64> RangeTracker::lowest_untested() const {
    const auto range = unfinished_.front();
    return range ? std::optional(range->first) : std::nullopt;
}

void RangeTracker::mark_finished(Range range) {
    searched_ += range.count;
    untaken_.remove(range);
    unfinished_.remove(range);
    finished_.add(range);
}

void RangeTracker::drop_from(u64 first) {
    const Range above = Range::between(first, needed_.end());
    untaken_.remove(above);
    unfinished_.remove(above);
    needed_.count -= above.count;
}

void RangeTracker::drop_needless_indices() {
    if (const auto first = collector_->needless_from(); first && needed_.contains(*first)) {
        drop_from(*first);
        failure_.reset();
    }
}

void RangeTracker::collect_waiting() {
    while (!waiting_.empty() && waiting_.begin()->first == collected_end_) {
        collected_end_ = waiting_.begin()->second.first.end();
        Findings findings = remove_waiting(waiting_.begin());
        has_collected_hits_ = has_collected_hits_ || !findings.hits.empty();
        collector_->add(std::move(findings));
    }
}

Findings RangeTracker::remove_waiting(Waiting::iterator entry) {
    Findings findings = std::move(entry->second.second);
    waiting_.erase(entry);
    waiting_hits_ -= findings.hits.size();
    waiting_counts_ -= findings.counts.size();
    return findings;
}

void RangeTracker::forget_waiting_from(u64 first) {
    while (!waiting_.empty() && waiting_.rbegin()->first >= first) {
        remove_waiting(std::prev(waiting_.end()));
    }
}

} // namespace sluice
