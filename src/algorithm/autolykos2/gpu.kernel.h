// The Autolykos2 search on CUDA and OpenCL. Each thread does the BLAKE2b of its own hash. A pair of
// threads adds up its two hashes' terms together. Each takes half of every element, so that the
// pair reads an element in one 32-byte access.
#include "algorithm/autolykos2/steps.kernel.h"
#include "family/dag/gpu_pages.kernel.h"

// Writes the four sums of words of one half of the terms that `seed` chooses.
INLINE void add_halves(DAG_PARAMETERS, const u32* seed, Divisor elements, u32 part, u64* sums) {
    UNROLL for (int i = 0; i < 4; i++) { sums[i] = 0; }
    UNROLL for (u32 k = 0; k < AUTOLYKOS_TERMS; k++) {
        const Quad term = dag_read(DAG_ARGUMENTS, autolykos_term_index(seed, k, elements), 2, part);
        UNROLL for (u32 i = 0; i < 4; i++) { sums[i] += quad_word(term, i); }
    }
}

KERNEL search(CONSTANTS_PARAMETER(AutolykosConstants) constants, Launch launch, GLOBAL u32* hits,
              DAG_PARAMETERS) {
    CONSTANT AutolykosConstants* job = CONSTANTS_POINTER(constants);
    SHARED u32 exchange[EXCHANGE_WORDS];
    const u32 lane = thread_in_block() % 2;
    for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        const u32 item = base + thread_in_block();
        wide input[5];
        autolykos_input(job, launch.first_item + item, input);
        const u32 first = (u32)autolykos_first_index(job, input);
        u32 number[8];
        UNROLL for (u32 i = 0; i < 8; i += 4) {
            const Quad quad = dag_read(DAG_ARGUMENTS, first, 2, i / 4);
            UNROLL for (u32 n = 0; n < 4; n++) { number[i + n] = quad_word(quad, n); }
        }
        wide placed[4];
        wide state[8];
        u32 own_seed[8];
        autolykos_place_number(number, 0, placed);
        autolykos_hash_seed(placed, input, state);
        autolykos_digest_of(state, 0, own_seed);

        u64 sums[8] = {0, 0, 0, 0, 0, 0, 0, 0};
        NO_UNROLL for (u32 hash = 0; hash < 2; hash++) {
            u32 seed[8];
            u64 mine[4];
            UNROLL_EXCHANGES for (int i = 0; i < 8; i++) {
                seed[i] = from_lane(exchange, own_seed[i], hash, 2);
            }
            add_halves(DAG_ARGUMENTS, seed, job->elements, lane, mine);
            UNROLL_EXCHANGES for (u32 i = 0; i < 8; i++) {
                const u32 lower = from_lane(exchange, (u32)mine[i % 4], i / 4, 2);
                const u32 upper = from_lane(exchange, (u32)(mine[i % 4] >> 32), i / 4, 2);
                sums[i] = lane == hash ? join_halves(lower, upper) : sums[i];
            }
        }
        autolykos_carry(sums, number);
        autolykos_place_number(number, 0, placed);
        autolykos_finish(job, placed, launch, hits, item);
    }
}
