// Takes the place of the search loop when other machines do the work.
#pragma once

#include "engine/range_tracker.hpp"
#include "engine/scheduler.hpp"
#include "engine/search.hpp"

namespace sluice {

/// Hands parts of the range to a Delegate, and confirms the hits that come back. It offers the same
/// calls as Loop, but has no thread of its own: all its work is done inside wait().
class DelegatedLoop {
public:
    /// `delegate`, `tracker` and `callbacks` must outlive the loop.
    DelegatedLoop(const Delegate& delegate, const Search& search, RangeTracker& tracker,
                  const Callbacks& callbacks)
        : delegate_(&delegate), job_(search.job),
          counters_(description_of(search.goal).has_counts() ? search.goal_size : 0),
          tracker_(&tracker), callbacks_(&callbacks) {}

    /// Hands out parts, and waits up to `seconds`, and at most 0.1 s, for some to finish. Returns
    /// false if the user wants to stop. Throws DeviceError if a reported hit is false.
    bool wait(double seconds);
    /// Cancels the outstanding parts. It does not wait for them, because a part may take long.
    void drain();

    template <class Use> auto with_source(const Use& use) { return use(); }
    [[nodiscard]] Scheduler::Snapshot snapshot() const;

private:
    void assign_parts();
    void receive(Delegate::Finished finished);
    void cancel_unless(const std::function<bool(Range)>& is_wanted);

    const Delegate* delegate_;
    JobPtr job_; // It confirms the hits.
    u64 counters_;
    RangeTracker* tracker_;
    const Callbacks* callbacks_;
    std::map<u64, Lease> outstanding_; // By first index.
    DeviceReport report_;
    Clock::time_point started_ = Clock::now();
};

} // namespace sluice
