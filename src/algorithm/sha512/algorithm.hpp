#pragma once

#include "core/algorithm.hpp"

namespace sluice::sha512 {

/// Returns SHA-512.
std::vector<Algorithm> algorithms();

} // namespace sluice::sha512
