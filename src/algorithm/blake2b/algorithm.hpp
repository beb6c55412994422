#pragma once

#include "core/algorithm.hpp"

namespace sluice::blake2b {

/// Returns BLAKE2b with a digest of 256 bits.
std::vector<Algorithm> algorithms();

} // namespace sluice::blake2b
