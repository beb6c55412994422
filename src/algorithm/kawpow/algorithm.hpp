#pragma once

#include "core/algorithm.hpp"

namespace sluice::kawpow {

/// Ravencoin's.
Algorithm kawpow();

} // namespace sluice::kawpow
