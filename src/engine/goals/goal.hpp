// What a search can be after. Each goal has a collector and a row in goal.cpp, and
// docs/extending.md says what else a new one needs.
#pragma once

#include "engine/goals/collector.hpp"

namespace sluice {

enum class Goal : u8 {
    lowest,    ///< The lowest index that passes.
    all,       ///< Every index that passes.
    best,      ///< The hit with the lowest Job::rank_of, such as the lowest digest.
    top,       ///< The hits with the highest scores. Its size is how many.
    bottom,    ///< The hits with the lowest scores.
    count,     ///< The job's one counter, which counts its hits. Its size is 1.
    histogram, ///< The job's counters, of which the last is outside the bins. Its size is how many.
};

struct GoalDescription {
    Goal goal;
    std::string_view name; ///< Checkpoints store it, so it never changes.
    /// For messages, as in "the lowest hit".
    std::string (*describe)(u64 size);
    CollectorPtr (*make_collector)(JobPtr job, u64 size);
    /// An experiment's checkpoint has format 2, and holds all of its results.
    bool is_experiment = false;
    /// Puts the collected counts into their fields of a result. It is null for a goal that has
    /// none.
    void (*store_counts)(Counts counts, Result& result) = nullptr;

    [[nodiscard]] bool has_counts() const { return store_counts != nullptr; }
};

const GoalDescription& description_of(Goal goal);

/// Returns null if no goal has that name.
const GoalDescription* find_goal(std::string_view name);

/// Does nothing for a goal that has no counts.
void store_counts(Goal goal, Counts counts, Result& result);

} // namespace sluice
