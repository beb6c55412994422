#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::sha1 {

template <InstructionSet Set> CpuKernel vector_kernel();

} // namespace sluice::sha1
