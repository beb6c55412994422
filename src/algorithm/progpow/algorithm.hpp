#pragma once

#include "core/algorithm.hpp"

namespace sluice::progpow {

/// Returns the members of the ProgPoW family, such as KawPow.
std::vector<Algorithm> algorithms();

} // namespace sluice::progpow
