#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::ethash {

/// A `light` one has the light cache as its buffer, and the other has the DAG.
template <InstructionSet Set> CpuKernel vector_kernel(bool light);

} // namespace sluice::ethash
