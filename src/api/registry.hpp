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

/// Throws InputError, naming `option`, unless the algorithm exists and has the maker `use`.
template <class Maker>
const Algorithm& find_algorithm(const char* option, std::string_view name, Maker Algorithm::* use) {
    for (const Algorithm& algorithm : algorithms()) {
        if (algorithm.name == name && algorithm.*use != nullptr) {
            return algorithm;
        }
    }
    throw InputError(option,
                     format("{} is not one of {}", quote(name), join(algorithm_names(use))));
}

} // namespace sluice
