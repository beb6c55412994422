// Estimates how much of a search is left.
#include "engine/search.hpp"

#include <cmath>

namespace sluice {

double expected_indices(const Search& search) {
    return estimate_progress(search, 0, 1).seconds_left.value_or(0);
}

Progress estimate_progress(const Search& search, Count searched, double rate) {
    Progress progress;
    progress.searched = searched;
    progress.total = search.range.count;
    progress.rate = rate;
    auto to_go = static_cast<double>(search.range.count - searched);
    const double chance = search.job->hit_chance();
    if (search.goal == Goal::lowest && chance > 0) {
        // Misses so far do not bring the next hit closer; only the end of the range does.
        to_go = -std::expm1(-chance * to_go) / chance;
        if (chance * static_cast<double>(search.range.count) > 2) {
            progress.chance = -std::expm1(-chance * static_cast<double>(searched));
        }
    }
    if (rate > 0) {
        progress.seconds_left = to_go / rate;
    }
    return progress;
}

} // namespace sluice
