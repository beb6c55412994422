// The AES kernels that are built into the program.
#pragma once

#include "core/cpu_kernel.hpp"

namespace sluice::aes {

/// By table, for any CPU.
CpuKernel portable_kernel();

/// With x86's AES instructions, on vectors of 1, 2 or 4 blocks.
template <unsigned Blocks> CpuKernel instruction_kernel();

} // namespace sluice::aes
