#pragma once

#include "core/algorithm.hpp"

namespace sluice::blake3 {

/// Describes the hash to family/puzzle/compression.hpp, and names its CPU kernels.
struct Hash;

/// Returns BLAKE3.
std::vector<Algorithm> algorithms();

} // namespace sluice::blake3
