// The instruction sets that CPU kernels are built for. cmake/CpuKernels.cmake has their flags, and
// builds each kernel file once for each, with SLUICE_INSTRUCTION_SET naming it.
#pragma once

#include <cstdint>

namespace sluice {

enum class InstructionSet : std::uint8_t { portable, avx2, avx512 };

} // namespace sluice
