#pragma once

#include "core/algorithm.hpp"

namespace sluice::heavy {

Algorithm heavycoin();

} // namespace sluice::heavy
