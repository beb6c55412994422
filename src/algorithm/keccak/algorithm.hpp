#pragma once

#include "core/algorithm.hpp"

namespace sluice::keccak {

Algorithm keccak256();

} // namespace sluice::keccak
