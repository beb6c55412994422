#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::probe {

template <InstructionSet Set> CpuKernel pipes_kernel(bool logic, bool additions);

} // namespace sluice::probe
