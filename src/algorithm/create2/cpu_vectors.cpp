// The search for a salt on the CPU. It is compiled once for each vector instruction set.
#include "algorithm/create2/cpu_kernels.hpp"
#include "algorithm/create2/search.kernel.h"

namespace sluice::create2 {
namespace {

void search(const void* constants, Launch launch, u32* hits, void* const* /*buffers*/) {
    const auto* job = static_cast<const SaltConstants*>(constants);
    salt_search(job, job->guard_lanes, job->has_proxy != 0, launch, hits);
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search, WIDE_LANES};
}

} // namespace sluice::create2
