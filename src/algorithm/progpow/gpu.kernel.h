// The ProgPoW search on CUDA and OpenCL. Each thread does the first and last Keccak of its own
// hash. In between, a group of sixteen threads runs its sixteen hashes in turn, with one thread for
// each lane. The host defines:
//
//   PROGRAM     a period's steps, spelt out with the three macros below
//   REGISTERS   the number of words in a lane
//   KECCAK      the coin's ProgpowKeccak
//   COPIES      the number of copies of the cache in shared memory
#include "algorithm/progpow/steps.kernel.h"
#include "family/dag/gpu_pages.kernel.h"
#include "kernel/hits.kernel.h"

#define MERGE(target, merge, rotation, value)                                                      \
    mix[target] = progpow_merge(merge, rotation, mix[target], value);
#define MATH(kind, first, second) progpow_math(kind, mix[first], mix[second])
#define CACHED(first) cached(cache, mix[first], copy)

// The copies are interleaved, so each lies in its own banks. With eight copies, bank conflicts
// split a warp's read into 2.9 accesses on average instead of 3.5. Fourteen copies would fit, but
// the extra address arithmetic loses 15%, because the card is at its power cap and every
// instruction lowers the clock. Cache hints on the DAG reads gain nothing.
INLINE u32 cached(IN_SHARED const u32* cache, u32 choice, u32 copy) {
    const u32 offset =
        ((choice * (4 * COPIES)) & ((PROGPOW_CACHE_WORDS - 1) * 4 * COPIES)) | (4 * copy);
    return *(IN_SHARED const u32*)((IN_SHARED const u8*)cache + offset);
}

KERNEL search(CONSTANTS_PARAMETER(DagConstants) constants, Launch launch, GLOBAL u32* hits,
              DAG_PARAMETERS, GLOBAL const u32* head) {
    CONSTANT DagConstants* job = CONSTANTS_POINTER(constants);
    SHARED u32 exchange[EXCHANGE_WORDS];
    SHARED_AT_LAUNCH(u32, cache, PROGPOW_CACHE_WORDS * COPIES);
    for (u32 i = thread_in_block(); i < PROGPOW_CACHE_WORDS * COPIES; i += block_threads()) {
        cache[i] = head[i / COPIES];
    }
    block_barrier();

    const ProgpowKeccak keccak = KECCAK;
    const Divisor pages = job->pages;
    const u32 lane = thread_in_block() % PROGPOW_LANES;
    const u32 copy = lane % COPIES;
    for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        // The thread's own seed and mix are kept in local memory, which leaves registers for more
        // threads.
        volatile u32 own[16];
        u32 state[25];
        progpow_seed(job, &keccak, launch.first_item + base + thread_in_block(), state);
        UNROLL for (int i = 0; i < 8; i++) { own[i] = state[i]; }

        NO_UNROLL for (u32 hash = 0; hash < PROGPOW_LANES; hash++) {
            const u32 seed0 = from_lane(exchange, own[0], hash, PROGPOW_LANES);
            const u32 seed1 = from_lane(exchange, own[1], hash, PROGPOW_LANES);
            Kiss99 random = kiss99_seeded(seed0, seed1, lane, lane);
            u32 mix[REGISTERS];
            UNROLL for (int i = 0; i < REGISTERS; i++) { mix[i] = kiss99_next(&random); }

            // Unrolling by two lets the second round's DAG read start early.
            UNROLL_TWICE for (u32 round = 0; round < PROGPOW_ROUNDS; round++) {
                const u32 page =
                    remainder_by(from_lane(exchange, mix[0], round, PROGPOW_LANES), pages);
                const Quad entry =
                    dag_read(DAG_ARGUMENTS, page, PROGPOW_LANES, (lane ^ round) % PROGPOW_LANES);
                PROGRAM
            }

            u32 folded = PROGPOW_FNV_BASIS;
            UNROLL for (int i = 0; i < REGISTERS; i++) { folded = fnv1a(folded, mix[i]); }
            folded = fnv1a(fnv1a(PROGPOW_FNV_BASIS, folded),
                           from_lane(exchange, folded, lane + 8, PROGPOW_LANES));
            NO_UNROLL for (u32 i = 0; i < 8; i++) {
                const u32 value = from_lane(exchange, folded, i, PROGPOW_LANES);
                if (lane == hash) {
                    own[8 + i] = value;
                }
            }
        }

        UNROLL for (int i = 0; i < 16; i++) { state[i] = own[i]; }
        if (progpow_passes(job, &keccak, state)) {
            report_hit(launch, hits, base + thread_in_block());
        }
    }
}
