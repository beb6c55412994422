#pragma once

#include "core/algorithm.hpp"

namespace sluice::rc4 {

Algorithm key_search();

} // namespace sluice::rc4
