#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::keccak {

template <InstructionSet Set> CpuKernel vector_kernel();

} // namespace sluice::keccak
