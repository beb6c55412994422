#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::fishhash {

/// The kernel's buffer is the light cache if `light` is true, and otherwise the DAG.
template <InstructionSet Set> CpuKernel vector_kernel(bool light);

} // namespace sluice::fishhash
