#pragma once

#include "core/algorithm.hpp"

namespace sluice::keccak {

/// Returns Ethereum's Keccak-256, and SHA3-256.
std::vector<Algorithm> algorithms();

} // namespace sluice::keccak
