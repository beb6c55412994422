#pragma once

#include "core/algorithm.hpp"

namespace sluice::aes {

Algorithm key_search();

} // namespace sluice::aes
