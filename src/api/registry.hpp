// Every algorithm that sluice has.
#pragma once

#include "core/algorithm.hpp"

namespace sluice {

const std::vector<Algorithm>& algorithms();

/// The names of those that have the maker `use`.
template <class Maker> std::vector<std::string> algorithm_names(Maker Algorithm::* use) {
    std::vector<std::string> names;
    for (const Algorithm& algorithm : algorithms()) {
        if (algorithm.*use != nullptr) {
            names.push_back(algorithm.name);
        }
    }
    return names;
}

/// Throws InputError, naming `option`, unless `name` is one of `choices`.
const Algorithm& find_algorithm(const std::string& option, const std::string& name,
                                const std::vector<std::string>& choices);

} // namespace sluice
