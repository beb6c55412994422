#pragma once

#include "core/cpu_kernel.hpp"

namespace sluice::rc4 {

/// RC4 for the CPU, where vectors are no help. `keys`, 4 or 8, are scheduled at once, to hide the
/// wait from a store to the load after it.
CpuKernel interleaved_kernel(unsigned keys);

} // namespace sluice::rc4
