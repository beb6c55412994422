// Finds algorithms in the registry.
#pragma once

#include "core/algorithm.hpp"

namespace sluice {

/// Returns the names of the algorithms that support `use`, such as &Algorithm::puzzle.
template <class Maker> std::vector<std::string> algorithm_names(Maker Algorithm::* use) {
    std::vector<std::string> names;
    for (const Algorithm& algorithm : algorithms()) {
        if (algorithm.*use != nullptr) {
            names.push_back(algorithm.name);
        }
    }
    return names;
}

/// Returns the algorithm of exactly that name. Throws InputError, naming `option`, unless it exists
/// and supports `use`. Other spellings, such as "SHA-256", are resolved by the tables of options.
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
