#pragma once

#include "core/algorithm.hpp"

namespace sluice::create2 {

/// Returns the searches for a CREATE2 and a CREATE3 salt.
std::vector<Algorithm> algorithms();

} // namespace sluice::create2
