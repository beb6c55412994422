#pragma once

#include "core/algorithm.hpp"

namespace sluice::autolykos2 {

/// Returns Autolykos2, which is Ergo's proof of work.
std::vector<Algorithm> algorithms();

} // namespace sluice::autolykos2
