#pragma once

#include "core/algorithm.hpp"

namespace sluice::sha1 {

/// Returns SHA-1.
std::vector<Algorithm> algorithms();

} // namespace sluice::sha1
