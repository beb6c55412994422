#pragma once

#include "core/algorithm.hpp"

namespace sluice::blake2b {

/// Describes the hash to family/puzzle/compression.hpp, and names its CPU kernels.
struct Hash;

/// Returns BLAKE2b with a digest of 256 bits.
std::vector<Algorithm> algorithms();

} // namespace sluice::blake2b
