// This file is compiled once for each vector instruction set.
#include "algorithm/md5/rounds.kernel.h"
#include "family/puzzle/compression_cpu.hpp"

namespace sluice::md5 {
struct Hash;
}

namespace sluice::puzzle {

template <> CpuKernel compression_kernel<md5::Hash, InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search_on_cpu, HASH_LANES};
}

} // namespace sluice::puzzle
