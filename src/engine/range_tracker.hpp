// Tracks which indices of an offline search are left to test.
#pragma once

#include "engine/goals/collector.hpp"

namespace sluice {

/// The part of a search's progress that a checkpoint stores.
struct SavedProgress {
    std::vector<Range> finished;
    Findings findings; ///< What the collector holds.
};

/// Hands out the lowest untested indices first, and passes what they have found to a collector. So
/// the outcome depends neither on how the range is divided nor on the order in which the pieces
/// finish.
class RangeTracker final : public WorkSource {
public:
    // No new work is handed out while more than this is waiting, which bounds memory.
    static constexpr std::size_t max_waiting_hits = std::size_t{1} << 16U;
    static constexpr std::size_t max_waiting_counts = std::size_t{1} << 26U;

    RangeTracker(Range range, CollectorPtr collector);

    [[nodiscard]] BatchPolicy batch_policy() const override { return collector_->batch_policy(); }
    [[nodiscard]] std::optional<Lease> next() const override;
    void take(const Lease& lease) override;
    void finish(const Lease& lease, Findings findings) override;
    void give_back(const Lease& lease) override;

    /// Restores the progress of an earlier run. Call it before any work is handed out.
    void resume(SavedProgress progress);

    /// Marks the finished indices from `first` on as untested, or all that this run has finished if
    /// the collector needs order. If the collector has passed on hits that it cannot take back, the
    /// search ends there: see has_unreliable_hits().
    void reopen(u64 first) override;

    /// Drops the failing index and all above it from the search, with their results.
    bool stop_at(const UntestableIndex& failure) override;

    [[nodiscard]] bool needs(Range range) const override {
        return !done() && !intersect(range, needed_).empty();
    }
    [[nodiscard]] bool done() const override {
        return has_unreliable_hits_ || !unfinished_.front();
    }
    [[nodiscard]] bool has_results() const override { return collector_->final_hit_count() > 0; }

    [[nodiscard]] Collector& collector() { return *collector_; }

    /// Returns the ranges that the collector has had, and what it holds.
    [[nodiscard]] SavedProgress saved_progress() const;

    /// The lowest index that could not be tested, unless a hit below it has made it needless.
    [[nodiscard]] const std::optional<UntestableIndex>& failure() const { return failure_; }

    /// Whether the hits from lowest_untested() on, which the user may have seen, could have gaps.
    [[nodiscard]] bool has_unreliable_hits() const { return has_unreliable_hits_; }

    [[nodiscard]] Count searched() const { return searched_; }

    /// Returns nullopt once the search is done.
    [[nodiscard]] std::optional<u64> lowest_untested() const;

private:
    /// Finished ranges that wait for a lower one, by their first index.
    using Waiting = std::map<u64, std::pair<Range, Findings>>;

    void mark_finished(Range range);
    void drop_from(u64 first);
    void drop_needless_indices();
    void collect_waiting();
    Findings remove_waiting(Waiting::iterator entry);
    void forget_waiting_from(u64 first);

    CollectorPtr collector_;
    Range needed_;        // It ends at a failure, and where the collector needs no more.
    RangeSet untaken_;    // Needed, and neither leased nor finished.
    RangeSet unfinished_; // Needed, and not finished: untaken_ plus the leased ranges.
    RangeSet finished_;
    Count searched_ = 0;
    std::optional<UntestableIndex> failure_;

    // These serve a collector that needs order.
    Count resumed_end_;
    Count collected_end_;
    bool has_collected_hits_ = false;
    bool has_unreliable_hits_ = false;
    Waiting waiting_;
    std::size_t waiting_hits_ = 0;
    std::size_t waiting_counts_ = 0;
};

} // namespace sluice
