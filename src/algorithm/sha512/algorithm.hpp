#pragma once

#include "core/algorithm.hpp"

namespace sluice::sha512 {

/// Describes the hash to family/puzzle/compression.hpp, and names its CPU kernels.
struct Hash;

/// Returns SHA-512.
std::vector<Algorithm> algorithms();

} // namespace sluice::sha512
