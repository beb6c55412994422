#pragma once

#include "core/algorithm.hpp"

namespace sluice::sha256 {

/// Returns SHA-256, and Bitcoin's SHA-256d.
std::vector<Algorithm> algorithms();

} // namespace sluice::sha256
