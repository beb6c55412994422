// The FishHash search on the CPU. It is compiled once for each vector instruction set.
#include "algorithm/fishhash/cpu_kernels.hpp"
#include "algorithm/fishhash/steps.kernel.h"
#include "family/dag/cpu_pages.hpp"

namespace sluice::fishhash {
namespace {

constexpr u32 group = Pages<2, false>::group;
/// The hashes that fill both a vector and a group of pages.
constexpr u32 width = LANES > group ? LANES : group;

/// Runs the steps of a group of hashes.
template <bool Light>
INLINE void mix_group(const DagConstants& job, const void* memory, Quad (*mix)[8]) {
    Pages<2, Light> pages[3]{{job, memory}, {job, memory}, {job, memory}};
    for (u32 step = 0; step < FISHHASH_STEPS; step++) {
        for (u32 which = 0; which < 3; which++) {
            for (u32 k = 0; k < group; k++) {
                pages[which].request(k, mix[k][which].x);
            }
            pages[which].complete();
        }
        for (u32 k = 0; k < group; k++) {
            Quad read[3][8];
            for (u32 which = 0; which < 3; which++) {
                __builtin_memcpy(read[which], pages[which][k], sizeof read[which]);
            }
            for (u32 i = 0; i < 8; i++) {
                mix[k][i] = fishhash_mix(mix[k][i], read[0][i], read[1][i], read[2][i]);
            }
        }
    }
}

template <bool Light>
void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const FishhashConstants*>(constants);
    for (u32 item = 0; item < launch.items; item += width) {
        word words[width / LANES][FISHHASH_WORDS]{};
        Quad mix[width][8];
        for (u32 k = 0; k < width; k++) {
            word* seed = words[k / LANES];
            const auto lane = static_cast<int>(k % LANES);
            if (lane == 0) {
                fishhash_seed(&job->header, launch.first_item + item + k, seed);
            }
            for (u64 i = 0; i < 8; i++) {
                const word* quad = seed + (i % 4 * 4);
                mix[k][i] = {quad[0][lane], quad[1][lane], quad[2][lane], quad[3][lane]};
            }
        }
        for (u32 first = 0; first < width; first += group) {
            mix_group<Light>(job->dag, buffers[0], mix + first);
        }
        for (u32 k = 0; k < width; k++) {
            for (u32 i = 0; i < 8; i++) {
                const auto [x, y, z, w] = mix[k][i];
                words[k / LANES][16 + i][k % LANES] = compress_mix(x, y, z, w);
            }
        }
        for (u32 first = 0; first < width; first += LANES) {
            fishhash_finish(&job->dag, words[first / LANES], launch, hits, item + first);
        }
    }
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>(bool light) {
    return {light ? search<true> : search<false>, width};
}

} // namespace sluice::fishhash
