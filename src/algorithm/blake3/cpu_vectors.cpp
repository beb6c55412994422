// This file is compiled once for each vector instruction set.
#include "algorithm/blake3/rounds.kernel.h"
#include "family/puzzle/compression_cpu.hpp"

namespace sluice::blake3 {
struct Hash;
}

namespace sluice::puzzle {

template <> CpuKernel compression_kernel<blake3::Hash, InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search_on_cpu, HASH_LANES};
}

} // namespace sluice::puzzle
