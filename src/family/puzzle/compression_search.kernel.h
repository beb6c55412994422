// The search for any hash that compresses blocks of sixteen words into a state, in the kernel
// dialect: for CUDA, OpenCL and CPU vectors. The hash's own file comes first, and defines:
//
//   HASH_WORD_BITS       32 for `word`, or 64 for `wide`
//   HASH_IS_BIG_ENDIAN   1 or 0
//   HASH_STATE_WORDS     the size of the state, which starts with the digest
//   HASH_DIGEST_BYTES
//   HASH_SAVED_WORDS     only if the function has sums with fixed parts: see kernel/sum.kernel.h
//   HASH_UNROLL_STEPS    only if a GPU's loop over an item's steps gains from unrolling: the pragma
//   void hash_compress(HashWord* state, const HashWord* block, Quad parameters, BlockShape shape,
//                      Adder adder)
#pragma once

#include "family/puzzle/block_shape.kernel.h"
#include "family/puzzle/hash_word.kernel.h"
#include "family/puzzle/message.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/sum.kernel.h"

SLUICE_BEGIN_CODE

enum {
    HASH_DIGEST_PARTS = HASH_DIGEST_BYTES / 4,
    HASH_TAIL_PARTS = (int)HASH_BLOCK_PARTS + PUZZLE_PARAMETERS
};

// Writes the two blocks of one item in each lane, starting with item `first`.
INLINE void load_item_blocks(CONSTANT PuzzleConstants* job, u64 first, HashWord* blocks) {
    UNROLL for (int i = 0; i < 2 * HASH_BLOCK_WORDS; i++) { blocks[i] = splat_hash_word(0); }
    NO_UNROLL for (int lane = 0; lane < HASH_LANES; lane++) {
        u32 message[2 * PUZZLE_MAX_BLOCK_WORDS];
        write_item(job, first + (u64)lane, HASH_BLOCK_PARTS, HASH_IS_BIG_ENDIAN != 0, message);
        UNROLL for (int i = 0; i < 2 * HASH_BLOCK_WORDS; i++) {
            set_hash_lane(&blocks[i], lane, JOINED_PARTS(message, i));
        }
    }
}

INLINE void load_midstate(CONSTANT PuzzleConstants* job, HashWord* state) {
    UNROLL for (int i = 0; i < HASH_STATE_WORDS; i++) {
        state[i] = splat_hash_word(JOINED_PARTS(job->midstate, i));
    }
}

// Returns the parameters of one of the item's two blocks.
INLINE Quad parameters_of(CONSTANT PuzzleConstants* job, u32 block) {
    CONSTANT u32* words = job->parameters[block];
    return make_quad(words[0], words[1], words[2], words[3]);
}

// Writes a tail block to `block`, and returns its parameters.
INLINE Quad load_tail_block(GLOBAL const u32* tail, u32 number, HashWord* block) {
    GLOBAL const u32* parts = tail + ((u64)number * HASH_TAIL_PARTS);
    UNROLL for (int i = 0; i < HASH_BLOCK_WORDS; i++) {
        block[i] = splat_hash_word(JOINED_PARTS(parts, i));
    }
    GLOBAL const u32* words = parts + HASH_BLOCK_PARTS;
    return make_quad(words[0], words[1], words[2], words[3]);
}

// Returns zero in the lanes that pass the early test on the parts in the mask `early_words`.
INLINE HashWord early_difference(CONSTANT PuzzleConstants* job, const HashWord* state,
                                 u32 early_words) {
    HashWord difference = splat_hash_word(0);
    UNROLL for (int i = 0; i < HASH_DIGEST_PARTS; i++) {
        if (has_bit(early_words, i)) {
            difference |= (state[i / HASH_PARTS] ^ placed_part(job->early_want[i], i)) &
                          placed_part(job->early_mask[i], i);
        }
    }
    return difference;
}

// Reports the lanes that pass. Lane N has the index at position + N * span.
INLINE void check_hash_digest(CONSTANT PuzzleConstants* job, const HashWord* state, u32 position,
                              Launch launch, GLOBAL u32* hits) {
    NO_UNROLL for (int lane = 0; lane < HASH_LANES; lane++) {
        u32 printed[HASH_DIGEST_PARTS];
        UNROLL for (int i = 0; i < HASH_DIGEST_PARTS; i++) {
            const u32 part = part_of(state, i, lane);
            printed[i] = HASH_IS_BIG_ENDIAN != 0 ? part : swap_bytes(part);
        }
        if (rule_passes(&job->rule, printed, HASH_DIGEST_PARTS)) {
            report_hit(launch, hits, position + ((u32)lane * job->span));
        }
    }
}

// Toggles a step's inner digits in an item's blocks, which must have a spare word at their end.
INLINE void toggle_inner_digits(CONSTANT PuzzleConstants* job, u32 step, HashWord* blocks) {
    UNROLL for (int i = 0; i < 2; i++) {
        const int part = (int)job->inner_word + i;
        blocks[part / HASH_PARTS] ^= placed_part(job->inner[step][i], part);
    }
}

// Searches one item in each lane. It suits any layout, and has only one copy of the compression
// function, so it compiles fast.
INLINE void search_item(CONSTANT PuzzleConstants* job, Adder adder, Launch launch, u32 item,
                        GLOBAL u32* hits, GLOBAL const u32* tail) {
    const u32 inner_block = job->inner_word / HASH_BLOCK_PARTS;
    const u32 item_blocks = inner_block + 1 + job->continues;
    HashWord blocks[3 * HASH_BLOCK_WORDS]; // The item's two, and room for one of the tail.
    HashWord start[HASH_STATE_WORDS];
    load_item_blocks(job, launch.first_item + item, blocks);
    blocks[(u64)2 * HASH_BLOCK_WORDS] = splat_hash_word(0);
    load_midstate(job, start);
    NO_UNROLL for (u32 step = 0; step < job->span; step++) {
        HashWord state[HASH_STATE_WORDS];
        UNROLL for (int i = 0; i < HASH_STATE_WORDS; i++) { state[i] = start[i]; }
        toggle_inner_digits(job, step, blocks);
        // A block before that of the inner digits is compressed only in the first step.
        const u32 first = step == 0 ? 0 : inner_block;
        NO_UNROLL for (u32 number = first; number < item_blocks + job->tail_blocks; number++) {
            const bool is_tail = number >= item_blocks;
            HashWord* block = &blocks[(u64)(is_tail ? 2 : number) * HASH_BLOCK_WORDS];
            const Quad parameters = is_tail ? load_tail_block(tail, number - item_blocks, block)
                                            : parameters_of(job, number);
            hash_compress(state, block, parameters, any_block(true), adder);
            if (number < inner_block) {
                UNROLL for (int i = 0; i < HASH_STATE_WORDS; i++) { start[i] = state[i]; }
            }
        }
        toggle_inner_digits(job, step, blocks);
        if (any_hash_lane_zero(early_difference(job, state, job->early_words))) {
            check_hash_digest(job, state, (item * job->span) + step, launch, hits);
        }
    }
}

INLINE void general_compression_search(CONSTANT PuzzleConstants* job, Adder adder, Launch launch,
                                       GLOBAL u32* hits, GLOBAL const u32* tail) {
    const u32 stride = item_stride() / LANES * HASH_LANES;
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += stride) {
        search_item(job, adder, launch, item, hits, tail);
    }
}

SLUICE_END_CODE
