// This file is compiled once for each vector instruction set.
#include "algorithm/blake2b/rounds.kernel.h"
#include "family/puzzle/compression_cpu.hpp"

namespace sluice::blake2b {
struct Hash;
}

namespace sluice::puzzle {

template <> CpuKernel compression_kernel<blake2b::Hash, InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search_on_cpu, HASH_LANES};
}

} // namespace sluice::puzzle
