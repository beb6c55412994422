#pragma once

#include "core/algorithm.hpp"

namespace sluice::progpow {

/// Returns the ProgPoW family: KawPow, FiroPoW, ProgPowZ, MeowPow and EvrProgPow.
std::vector<Algorithm> algorithms();

} // namespace sluice::progpow
