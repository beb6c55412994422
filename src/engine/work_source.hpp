// The interface through which the search loop gets its work and returns its hits.
#pragma once

#include "core/job.hpp"

#include <limits>

namespace sluice {

/// A range of a job that is lent to one device until the device finishes it or gives it back.
struct Lease {
    JobPtr job;
    Range range;
    std::size_t device = 0; ///< The number of the device that holds it, once it is taken.
};

/// What was found in a range.
struct Findings {
    std::vector<Hit> hits; ///< They are confirmed, and in rising order.
    Counts counts{};       ///< It is empty unless the job's kernels have counters.
};

/// How a source wants its work to be run.
struct BatchPolicy {
    /// Batches are kept small enough to hold about this many hits.
    double hits = std::numeric_limits<double>::infinity();
    /// Whether only the lowest hit of each batch is needed, which spares verifying the others.
    bool lowest_only = false;
    bool may_tune = true;       ///< Whether a search may change its launch settings and kernel.
    bool follows_chain = false; ///< Whether to prepare each job's successor in advance.
};

/// A supply of work: an offline search's range, or a pool's jobs. The loop makes every call under
/// one lock. Each lease that it takes comes back exactly once, through finish() or give_back(),
/// unless the loop is closed first. If a kernel stops early, its lease comes back in parts.
class WorkSource {
public:
    virtual ~WorkSource() = default;

    [[nodiscard]] virtual BatchPolicy batch_policy() const { return {}; }

    /// Returns the work to do next, without taking it, or nullopt if there is none at the moment.
    [[nodiscard]] virtual std::optional<Lease> next() const = 0;
    /// Marks `lease` as taken. It is a leading part of what next() returned.
    virtual void take(const Lease& lease) = 0;

    /// Every index of `lease` was tested.
    virtual void finish(const Lease& lease, Findings findings) = 0;
    /// `lease` was not tested, or its results cannot be trusted.
    virtual void give_back(const Lease& lease) = 0;

    /// The leases that were finished from index `first` on may have wrong results.
    virtual void reopen(u64 /*first*/) {}

    /// Ends the search at an index that cannot be tested. Returns false if the source cannot do
    /// that, in which case the device fails.
    virtual bool stop_at(const UntestableIndex& /*failure*/) { return false; }

    /// Whether the results of `range` could still affect the outcome.
    [[nodiscard]] virtual bool needs(Range /*range*/) const { return true; }

    /// Whether the search is over.
    [[nodiscard]] virtual bool done() const { return false; }
    /// Whether results are waiting, so that the loop's owner should be woken to collect them.
    [[nodiscard]] virtual bool has_results() const { return false; }
};

} // namespace sluice
