// The Keccak-256 search, in the kernel dialect: for CUDA, OpenCL and CPU vectors.
#pragma once

#include "family/puzzle/message.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/keccak_split.kernel.h"

SLUICE_BEGIN_CODE

INLINE void keccak_add_prepared(word* a, GLOBAL const u32* blocks, u32 number) {
    GLOBAL const u32* block = blocks + ((u64)number * KECCAK_BLOCK_WORDS);
    UNROLL for (int i = 0; i < KECCAK_BLOCK_WORDS; i++) { a[i] ^= block[i]; }
}

// Reports the lanes that pass. Lane N has the index at position + N * span. The early test covers
// the whole digest, because the pattern for an Ethereum address starts at the thirteenth byte.
INLINE void keccak_check_digest(CONSTANT PuzzleConstants* job, word* a, u32 position, Launch launch,
                                GLOBAL u32* hits) {
    word difference = splat(0);
    UNROLL for (int i = 0; i < 8; i++) {
        difference |= (a[i] ^ job->early_want[i]) & job->early_mask[i];
    }
    if (!any_zero(difference)) {
        return;
    }
    keccak_split(a, 8, true);
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        u32 digest[8];
        UNROLL for (int i = 0; i < 8; i++) { digest[i] = get_lane(a[i], lane); }
        if (rule_passes_bytes(&job->rule, digest)) {
            report_hit(launch, hits, position + ((u32)lane * job->span));
        }
    }
}

// Writes to `start` the state after adding the inner digits' block, with zeros for those digits.
INLINE void keccak_load_items(CONSTANT PuzzleConstants* job, u64 first, word* start, word* next) {
    word block[KECCAK_BLOCK_WORDS];
    write_items(job, first, KECCAK_BLOCK_WORDS, false, block, next);
    keccak_split(block, KECCAK_BLOCK_WORDS, false);
    keccak_split(next, KECCAK_BLOCK_WORDS, false);
    UNROLL for (int i = 0; i < KECCAK_STATE_WORDS; i++) { start[i] = splat(job->midstate[i]); }
    keccak_add_block(start, block);
    if (job->inner_word >= KECCAK_BLOCK_WORDS) {
        keccak_split_rounds(start, KECCAK_ROUNDS);
        keccak_add_block(start, next);
    }
}

// `is_long` is a compile-time constant. It must be true if any block follows that of the inner
// digits.
INLINE void keccak_search(CONSTANT PuzzleConstants* job, bool is_long, Launch launch,
                          GLOBAL u32* hits, GLOBAL const u32* tail, GLOBAL const u32* steps) {
    const u32 later_blocks = is_long ? job->continues + job->tail_blocks : 0;
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        word start[KECCAK_STATE_WORDS];
        word next[KECCAK_BLOCK_WORDS];
        keccak_load_items(job, launch.first_item + item, start, next);
        NO_UNROLL for (u32 step = 0; step < job->span; step++) {
            word a[KECCAK_STATE_WORDS];
            UNROLL for (int i = 0; i < KECCAK_STATE_WORDS; i++) { a[i] = start[i]; }
            keccak_add_prepared(a, steps, step);
            NO_UNROLL for (u32 later = 0; later < later_blocks; later++) {
                keccak_split_rounds(a, KECCAK_ROUNDS);
                if (later < job->continues) {
                    keccak_add_block(a, next);
                } else {
                    keccak_add_prepared(a, tail, later - job->continues);
                }
            }
            // The last round stands outside the loop, so the compiler drops the parts that the
            // digest does not need.
            keccak_split_rounds(a, KECCAK_ROUNDS - 1);
            keccak_split_round(a, KECCAK_ROUNDS - 1);
            keccak_check_digest(job, a, (item * job->span) + step, launch, hits);
        }
    }
}

SLUICE_END_CODE
