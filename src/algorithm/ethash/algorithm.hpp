#pragma once

#include "core/algorithm.hpp"

namespace sluice::ethash {

Algorithm ethash();
/// Ethereum Classic's: from block 11,700,000, epochs are twice as long (ECIP-1099).
Algorithm etchash();

} // namespace sluice::ethash
