// The ProgPoW search on CUDA and OpenCL. Each thread does the first and last Keccak of its own
// hash. In between, a group of sixteen threads runs its sixteen hashes, one or two at a time, with
// one thread for each lane. The host defines:
//
//   PROGRAM     a period's steps, spelt out with the three macros below
//   REGISTERS   the number of words in a lane
//   KECCAK      the coin's ProgpowKeccak
//   COPIES      the number of copies of the cache in shared memory
//   TOGETHER    the number of the sixteen hashes that are in progress at once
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

INLINE void run_program(u32* mix, Quad entry, IN_SHARED const u32* cache, u32 copy) { PROGRAM; }

// Folds the lanes of a finished mix, and writes its mix hash in the thread whose lane is `owner`.
INLINE void fold_mix(IN_SHARED u32* exchange, const u32* mix, u32 lane, u32 owner,
                     volatile u32* mix_hash) {
    u32 folded = PROGPOW_FNV_BASIS;
    UNROLL for (int i = 0; i < REGISTERS; i++) { folded = fnv1a(folded, mix[i]); }
    folded = fnv1a(fnv1a(PROGPOW_FNV_BASIS, folded),
                   from_lane(exchange, folded, lane + 8, PROGPOW_LANES));
    NO_UNROLL for (u32 i = 0; i < 8; i++) {
        const u32 value = from_lane(exchange, folded, i, PROGPOW_LANES);
        if (lane == owner) {
            mix_hash[i] = value;
        }
    }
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

        NO_UNROLL for (u32 first = 0; first < PROGPOW_LANES; first += TOGETHER) {
            u32 mixes[TOGETHER][REGISTERS];
            UNROLL_EXCHANGES for (u32 n = 0; n < TOGETHER; n++) {
                const u32 seed0 = from_lane(exchange, own[0], first + n, PROGPOW_LANES);
                const u32 seed1 = from_lane(exchange, own[1], first + n, PROGPOW_LANES);
                Kiss99 random = kiss99_seeded(seed0, seed1, lane, lane);
                UNROLL for (int i = 0; i < REGISTERS; i++) { mixes[n][i] = kiss99_next(&random); }
            }

            // Unrolling by two lets the second round's DAG read start early.
            UNROLL_TWICE for (u32 round = 0; round < PROGPOW_ROUNDS; round++) {
                Quad entries[TOGETHER];
                UNROLL_EXCHANGES for (u32 n = 0; n < TOGETHER; n++) {
                    const u32 choice = from_lane(exchange, mixes[n][0], round, PROGPOW_LANES);
                    entries[n] = dag_read(DAG_ARGUMENTS, remainder_by(choice, pages), PROGPOW_LANES,
                                          (lane ^ round) % PROGPOW_LANES);
                }
                UNROLL for (u32 n = 0; n < TOGETHER; n++) {
                    run_program(mixes[n], entries[n], cache, copy);
                }
            }

            UNROLL_EXCHANGES for (u32 n = 0; n < TOGETHER; n++) {
                fold_mix(exchange, mixes[n], lane, first + n, own + 8);
            }
        }

        UNROLL for (int i = 0; i < 16; i++) { state[i] = own[i]; }
        if (progpow_passes(job, &keccak, state)) {
            report_hit(launch, hits, base + thread_in_block());
        }
    }
}
