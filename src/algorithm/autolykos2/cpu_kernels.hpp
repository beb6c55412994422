#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::autolykos2 {

/// The kernel's buffer is the table. If `light` is true it has none, and computes each element.
template <InstructionSet Set> CpuKernel vector_kernel(bool light);

/// Returns the kernel that builds the table.
template <InstructionSet Set> CpuKernel build_kernel();

} // namespace sluice::autolykos2
