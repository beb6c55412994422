#include "engine/goals/goal.hpp"

#include "util/text.hpp"

#include <algorithm>

namespace sluice {
namespace {

// NOLINTNEXTLINE(performance-unnecessary-value-param): it has the type of store_counts.
void store_hit_count(Counts counts, Result& result) { result.hit_count = counts.front(); }

void store_histogram(Counts counts, Result& result) {
    result.outside = counts.back();
    counts.pop_back();
    result.histogram = std::move(counts);
}

constexpr auto goals = std::to_array<GoalDescription>({
    {Goal::lowest, "lowest", [](u64) { return format("the lowest hit"); }, collect_lowest},
    {Goal::all, "all", [](u64) { return format("every hit"); }, collect_all},
    {Goal::best, "best", [](u64) { return format("the best hit"); }, collect_best},
    {.goal = Goal::top,
     .name = "top",
     .describe = [](u64 size) { return format("the top {}", size); },
     .make_collector = collect_top,
     .is_experiment = true},
    {.goal = Goal::bottom,
     .name = "bottom",
     .describe = [](u64 size) { return format("the bottom {}", size); },
     .make_collector = collect_bottom,
     .is_experiment = true},
    {.goal = Goal::count,
     .name = "count",
     .describe = [](u64) { return format("the number of hits"); },
     .make_collector = collect_counts,
     .is_experiment = true,
     .store_counts = store_hit_count},
    {.goal = Goal::histogram,
     .name = "histogram",
     .describe = [](u64 size) { return format("a histogram of {} bins", size - 1); },
     .make_collector = collect_counts,
     .is_experiment = true,
     .store_counts = store_histogram},
});

} // namespace

const GoalDescription& description_of(Goal goal) {
    return *std::ranges::find(goals, goal, &GoalDescription::goal);
}

const GoalDescription* find_goal(std::string_view name) {
    const auto* const found = std::ranges::find(goals, name, &GoalDescription::name);
    return found == goals.end() ? nullptr : found;
}

void store_counts(Goal goal, Counts counts, Result& result) {
    if (const GoalDescription& row = description_of(goal); row.has_counts()) {
        row.store_counts(std::move(counts), result);
    }
}

} // namespace sluice
