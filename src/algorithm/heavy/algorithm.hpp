#pragma once

#include "core/algorithm.hpp"

namespace sluice::heavy {

/// Returns Heavycoin's proof of work.
std::vector<Algorithm> algorithms();

} // namespace sluice::heavy
