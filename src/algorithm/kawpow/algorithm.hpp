#pragma once

#include "core/algorithm.hpp"

namespace sluice::kawpow {

/// Returns KawPow, which is Ravencoin's proof of work.
std::vector<Algorithm> algorithms();

} // namespace sluice::kawpow
