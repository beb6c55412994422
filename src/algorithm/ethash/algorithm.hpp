#pragma once

#include "core/algorithm.hpp"

namespace sluice::ethash {

/// Returns Ethash and Etchash. Etchash is Ethereum Classic's Ethash, whose epochs are twice as long
/// from block 11,700,000 on (ECIP-1099).
std::vector<Algorithm> algorithms();

} // namespace sluice::ethash
