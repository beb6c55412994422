// The SHA-256 searches on the CPU. They are compiled once for each vector instruction set.
#include "algorithm/sha256/cpu_kernels.hpp"
#include "algorithm/sha256/rolled.kernel.h"
#include "algorithm/sha256/search.kernel.h"

namespace sluice::sha256 {
namespace {

template <bool ForHeader>
void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const PuzzleConstants*>(constants);
    const Sha256Shape header = {3, 3, false, false, true, true, 1U << 7U};
    const Sha256Shape any = {
        0,   15, job->continues != 0, job->tail_blocks != 0, job->twice != 0, job->reversed != 0,
        0xff};
    sha256_search(job, ForHeader ? header : any, plain_adder(), launch, hits,
                  static_cast<const u32*>(buffers[0]));
}

void search_rolled(const void* constants, Launch launch, u32* hits, void* const* /*buffers*/) {
    rolled_search(static_cast<const RolledConstants*>(constants), plain_adder(), launch, hits);
}

} // namespace

template <> CpuKernel rolled_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search_rolled, LANES};
}

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>(bool for_header) {
    return {for_header ? search<true> : search<false>, LANES};
}

} // namespace sluice::sha256
