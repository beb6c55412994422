// The Ethash search on the CPU. It is compiled once for each vector instruction set.
#include "algorithm/ethash/cpu_kernels.hpp"
#include "algorithm/ethash/steps.kernel.h"
#include "family/dag/cpu_pages.hpp"

namespace sluice::ethash {
namespace {

constexpr u32 group = Pages<2, false>::group;

template <bool Light>
void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const DagConstants*>(constants);
    Pages<2, Light> pages(*job, buffers[0]);
    for (u32 item = 0; item < launch.items; item += group) {
        u32 words[group][ETHASH_WORDS];
        alignas(64) u32 mix[group][32];
        for (u32 k = 0; k < group; k++) {
            ethash_seed(job, launch.first_item + item + k, words[k]);
            for (u32 i = 0; i < 32; i++) {
                mix[k][i] = words[k][i % 16];
            }
            pages.request(k, fnv1(words[k][0], mix[k][0]));
        }
        for (u32 access = 1; access <= ETHASH_ACCESSES; access++) {
            pages.complete();
            for (u32 k = 0; k < group; k++) {
                const u32* page = pages[k];
                for (u32 i = 0; i < 32; i++) {
                    mix[k][i] = fnv1(mix[k][i], page[i]);
                }
                pages.request(k, fnv1(words[k][0] ^ access, mix[k][access % 32]));
            }
        }
        for (u32 k = 0; k < group; k++) {
            for (u32 i = 0; i < 32; i += 4) {
                words[k][16 + (i / 4)] =
                    compress_mix(mix[k][i], mix[k][i + 1], mix[k][i + 2], mix[k][i + 3]);
            }
            ethash_finish(job, words[k], launch, hits, item + k);
        }
    }
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>(bool light) {
    return {light ? search<true> : search<false>, group};
}

} // namespace sluice::ethash
