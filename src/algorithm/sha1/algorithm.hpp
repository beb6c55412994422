#pragma once

#include "core/algorithm.hpp"

namespace sluice::sha1 {

Algorithm sha1();

} // namespace sluice::sha1
