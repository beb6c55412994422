#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::create2 {

template <InstructionSet Set> CpuKernel vector_kernel();

} // namespace sluice::create2
