// The SHA-1 search on the CPU. It is compiled once for each vector instruction set.
#include "algorithm/sha1/cpu_kernels.hpp"
#include "algorithm/sha1/search.kernel.h"

namespace sluice::sha1 {
namespace {

void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const PuzzleConstants*>(constants);
    sha1_search(job, true, job->early_words, plain_adder(), launch, hits,
                static_cast<const Quad*>(buffers[0]), static_cast<const Quad*>(buffers[1]));
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search, LANES};
}

} // namespace sluice::sha1
