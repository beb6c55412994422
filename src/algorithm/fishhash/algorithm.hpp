#pragma once

#include "core/algorithm.hpp"

namespace sluice::fishhash {

/// Returns FishHash, which is Iron Fish's proof of work.
std::vector<Algorithm> algorithms();

} // namespace sluice::fishhash
