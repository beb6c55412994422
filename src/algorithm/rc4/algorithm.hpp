#pragma once

#include "core/algorithm.hpp"

namespace sluice::rc4 {

/// Returns the search for an RC4 key.
std::vector<Algorithm> algorithms();

} // namespace sluice::rc4
