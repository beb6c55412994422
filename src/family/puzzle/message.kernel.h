// Writes an item's outer digits into its message, and tests its digest early, in the kernel
// dialect.
#pragma once

#include "family/puzzle/constants.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

// Fills `message` with two blocks that hold the outer digits of item `item`.
INLINE void write_item(CONSTANT PuzzleConstants* job, u64 item, int block_words, bool big_endian,
                       u32* message) {
    for (int i = 0; i < 2 * block_words; i++) {
        message[i] = job->message[i];
    }
    u32 position = job->outer_position;
    NO_UNROLL for (u32 digit = 0; digit < job->outer_digits; digit++) {
        const u64 rest = item / job->base;
        const u32 symbol = job->alphabet[(u32)item - ((u32)rest * job->base)];
        message[position / 4] |= symbol << (8 * (big_endian ? 3 - (position % 4) : position % 4));
        position += job->outer_step;
        item = rest;
    }
}

// Writes the two blocks of one item in each lane, starting with item `first`.
INLINE void write_items(CONSTANT PuzzleConstants* job, u64 first, int block_words, bool big_endian,
                        word* block, word* next) {
    UNROLL for (int i = 0; i < block_words; i++) { block[i] = next[i] = splat(0); }
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        u32 message[2 * PUZZLE_MAX_BLOCK_WORDS];
        write_item(job, first + (u64)lane, block_words, big_endian, message);
        UNROLL for (int i = 0; i < block_words; i++) {
            set_lane(&block[i], lane, message[i]);
            set_lane(&next[i], lane, message[block_words + i]);
        }
    }
}

// Returns whether any lane's final state, which has `count` words, passes the early test on the
// words in the mask `early_words`. If that is a compile-time constant, the compiler drops the last
// steps of the other words.
INLINE bool may_pass(CONSTANT PuzzleConstants* job, const word* state, int count, u32 early_words) {
    word difference = splat(0);
    UNROLL for (int i = 0; i < count; i++) {
        if (((early_words >> i) & 1U) != 0) {
            difference |= (state[i] ^ job->early_want[i]) & job->early_mask[i];
        }
    }
    return any_zero(difference);
}

SLUICE_END_CODE
