#pragma once

#include "core/algorithm.hpp"

namespace sluice::blake3 {

/// Returns BLAKE3.
std::vector<Algorithm> algorithms();

} // namespace sluice::blake3
