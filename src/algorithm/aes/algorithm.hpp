#pragma once

#include "core/algorithm.hpp"

namespace sluice::aes {

/// Returns the search for an AES-128 key.
std::vector<Algorithm> algorithms();

} // namespace sluice::aes
