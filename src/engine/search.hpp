// Runs an offline search from start to end.
#pragma once

#include "engine/goals/goal.hpp"
#include "engine/worker_thread.hpp"

namespace sluice {

/// What an offline search looks for, and where.
struct Search {
    JobPtr job;
    Range range;
    Goal goal = Goal::lowest;
    Clock::time_point started = Clock::now(); ///< The time limit counts from here.
    /// Distinguishes the job from every other: see api/identity.hpp. Only a checkpoint needs it.
    std::string identity{};
    /// Whether a hit's index reveals a key. If so, only its owner can read a new checkpoint.
    bool hits_are_secret = false;
    u64 goal_size = 1; ///< The number of hits or counters, for a goal that has a size.
    /// The range before it was divided into shards. An experiment's checkpoint stores it.
    Range whole_range = range;

    [[nodiscard]] CollectorPtr make_collector() const {
        return description_of(goal).make_collector(job, goal_size);
    }
};

/// Runs `search` on `worker_threads`, or on the delegate if the options have one. Throws
/// SearchError if every device fails or the checkpoint cannot be written, FunctionError if an index
/// cannot be tested, and InputError if the checkpoint cannot be used.
Result run_search(const WorkerThreads& worker_threads, const Search& search,
                  const SearchOptions& options);

class InlineRunner;

/// Does the same on the calling thread, for a search that suits InlineLoop.
Result run_search_inline(InlineRunner& runner, const Search& search, const SearchOptions& options);

/// Returns how many indices the search is expected to test, if it has no time limit.
double expected_indices(const Search& search);

/// Estimates the progress of `search` after `searched` indices, and its remaining time at `rate`.
Progress estimate_progress(const Search& search, Count searched, double rate);

} // namespace sluice
