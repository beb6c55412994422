// The ProgPoW search on the CPU, which interprets the program over the lanes of several hashes. It
// is compiled once for each vector instruction set.
#include "algorithm/progpow/cpu_kernels.hpp"
#include "algorithm/progpow/steps.kernel.h"
#include "family/dag/cpu_pages.hpp"
#include "kernel/hits.kernel.h"

namespace sluice::progpow {
namespace {

constexpr u32 group = Pages<4, false>::group;
constexpr u32 width = group * PROGPOW_LANES;

/// A row holds one register of every lane of every hash in the group.
using RegisterRow = u32[width];

/// Calls use.operator()<kind>(), so that the loop over lanes has no switch in it.
template <int Cases, class Use> INLINE void with_kind(int kind, const Use& use) {
    if (kind == Cases - 1) {
        use.template operator()<Cases - 1>();
    } else if constexpr (Cases > 1) {
        with_kind<Cases - 1>(kind, use);
    }
}

template <bool Light>
INLINE void run_step(ProgpowStep step, RegisterRow* mix, const u32* cache,
                     const Pages<4, Light>& pages, u32 round) {
    const u32* first = mix[step.first];
    const u32* second = mix[step.second];
    RegisterRow values{};
    if (step.source == PROGPOW_FROM_CACHE) {
        for (u32 i = 0; i < width; i++) {
            values[i] = cache[first[i] % PROGPOW_CACHE_WORDS];
        }
    } else if (step.source == PROGPOW_FROM_DAG) {
        for (u32 i = 0; i < width; i++) {
            values[i] = pages[i / PROGPOW_LANES][((i ^ round) % PROGPOW_LANES * 4) + step.first];
        }
    } else {
        with_kind<PROGPOW_FROM_CACHE>(step.source, [&]<int Case>() {
            for (u32 i = 0; i < width; i++) {
                values[i] = progpow_math(Case, first[i], second[i]);
            }
        });
    }
    u32* target = mix[step.target];
    with_kind<4>(step.merge, [&]<int Case>() {
        for (u32 i = 0; i < width; i++) {
            target[i] = progpow_merge(Case, step.rotation, target[i], values[i]);
        }
    });
}

INLINE void fill_mix(const u32 (&states)[group][25], u32 registers, RegisterRow* mix) {
    for (u32 i = 0; i < width; i++) {
        const u32* seed = states[i / PROGPOW_LANES];
        Kiss99 random = kiss99_seeded(seed[0], seed[1], i % PROGPOW_LANES, i % PROGPOW_LANES);
        for (u32 r = 0; r < registers; r++) {
            mix[r][i] = kiss99_next(&random);
        }
    }
}

INLINE void fold_mix(const RegisterRow* mix, u32 registers, u32 (&states)[group][25]) {
    for (u32 i = 0; i < width; i++) {
        u32 folded = PROGPOW_FNV_BASIS;
        for (u32 r = 0; r < registers; r++) {
            folded = fnv1a(folded, mix[r][i]);
        }
        u32& into = states[i / PROGPOW_LANES][8 + (i % 8)];
        into = fnv1a(i % PROGPOW_LANES < 8 ? PROGPOW_FNV_BASIS : into, folded);
    }
}

template <bool Light>
void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const ProgpowConstants*>(constants);
    Pages<4, Light> pages(job->dag, buffers[0]);
    for (u32 item = 0; item < launch.items; item += group) {
        u32 states[group][25];
        alignas(64) RegisterRow mix[PROGPOW_MAX_REGISTERS];
        for (u32 k = 0; k < group; k++) {
            progpow_seed(&job->dag, &job->keccak, launch.first_item + item + k, states[k]);
        }
        fill_mix(states, job->registers, mix);
        for (u32 round = 0; round < PROGPOW_ROUNDS; round++) {
            for (u32 k = 0; k < group; k++) {
                pages.request(k, mix[0][(k * PROGPOW_LANES) + (round % PROGPOW_LANES)]);
            }
            pages.complete();
            for (u32 step = 0; step < job->steps; step++) {
                run_step(job->program[step], mix, static_cast<const u32*>(buffers[1]), pages,
                         round);
            }
        }
        fold_mix(mix, job->registers, states);
        for (u32 k = 0; k < group; k++) {
            if (progpow_passes(&job->dag, &job->keccak, states[k])) {
                report_hit(launch, hits, item + k);
            }
        }
    }
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>(bool light) {
    return {light ? search<true> : search<false>, group};
}

} // namespace sluice::progpow
