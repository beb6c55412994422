#pragma once

#include "core/algorithm.hpp"

namespace sluice::md5 {

/// Describes the hash to family/puzzle/compression.hpp, and names its CPU kernels.
struct Hash;

/// Returns MD5.
std::vector<Algorithm> algorithms();

} // namespace sluice::md5
