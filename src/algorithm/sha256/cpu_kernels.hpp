// The SHA-256 kernels that are built into the program. Each comes in two forms: one for an 80-byte
// block header, and one that reads any layout from its constants.
#pragma once

#include "core/cpu_kernel.hpp"
#include "kernel/instruction_set.hpp"

namespace sluice::sha256 {

template <InstructionSet Set> CpuKernel vector_kernel(bool for_header);

/// For a header whose version varies too.
template <InstructionSet Set> CpuKernel rolled_kernel();

/// With the x86 SHA extensions. `interleave`, from 2 to 4, is the hashes in progress at once.
CpuKernel sha_ni_kernel(bool for_header, unsigned interleave);

} // namespace sluice::sha256
