#pragma once

#include "core/algorithm.hpp"

namespace sluice::md5 {

/// Returns MD5.
std::vector<Algorithm> algorithms();

} // namespace sluice::md5
