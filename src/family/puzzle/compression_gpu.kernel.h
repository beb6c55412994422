// The entry point for CUDA and OpenCL of a hash that uses compression_search.kernel.h. The host
// defines SPARE_PIPES, and either IS_GENERAL or these:
//
//   INNER_PART, INNER_PARTS   the first of the parts that take the inner digits, and their number
//   ZERO_PARTS                a bit for each part of their block that is zero
//   CONTINUES, HAS_TAIL       whether the item's second block, or any tail block, follows theirs
//   EARLY_WORDS
#include "family/puzzle/compression_search.kernel.h"

#ifndef HASH_UNROLL_STEPS
#define HASH_UNROLL_STEPS NO_UNROLL
#endif

#ifndef IS_GENERAL
enum { INNER_BLOCK = INNER_PART / HASH_BLOCK_PARTS };

INLINE BlockShape inner_shape(void) {
    BlockShape shape = {0, 0xffff, false};
    UNROLL for (int part = 0; part < HASH_BLOCK_PARTS; part++) {
        const u32 bit = 1U << (part / HASH_PARTS);
        const int past_inner = part - (INNER_PART % HASH_BLOCK_PARTS);
        shape.varying |= past_inner >= 0 && past_inner < INNER_PARTS ? bit : 0;
        shape.zero &= has_bit(ZERO_PARTS, part) ? ~0U : ~bit;
    }
    return shape;
}

// Compresses the block of the inner digits into `state`, with one step's `digits`.
INLINE void compress_step(CONSTANT PuzzleConstants* job, const HashWord* blocks, const u32* digits,
                          Adder adder, HashWord* state) {
    HashWord block[HASH_BLOCK_WORDS];
    UNROLL for (int i = 0; i < HASH_BLOCK_WORDS; i++) {
        block[i] =
            has_bit(inner_shape().zero, i) ? 0 : blocks[(INNER_BLOCK * HASH_BLOCK_WORDS) + i];
    }
    UNROLL for (int i = 0; i < INNER_PARTS; i++) {
        const int part = (INNER_PART + i) % HASH_BLOCK_PARTS;
        block[part / HASH_PARTS] |= placed_part(digits[i], part);
    }
    hash_compress(state, block, parameters_of(job, INNER_BLOCK), inner_shape(), adder);
}

INLINE void compress_later_blocks(CONSTANT PuzzleConstants* job, const HashWord* blocks,
                                  GLOBAL const u32* tail, Adder adder, HashWord* state) {
    const u32 later_blocks = CONTINUES + (HAS_TAIL ? job->tail_blocks : 0);
    NO_UNROLL for (u32 later = 0; later != later_blocks; later++) {
        HashWord block[HASH_BLOCK_WORDS];
        Quad parameters = parameters_of(job, 1);
        if (CONTINUES && later == 0) {
            UNROLL for (int i = 0; i < HASH_BLOCK_WORDS; i++) {
                block[i] = blocks[HASH_BLOCK_WORDS + i];
            }
        } else {
            parameters = load_tail_block(tail, later - CONTINUES, block);
        }
        hash_compress(state, block, parameters, any_block(HAS_TAIL), adder);
    }
}

// Returns whether any step of the item passes the early test. The loop has no branch, and the
// compiler can drop whatever the early words do not need.
INLINE bool item_may_pass(CONSTANT PuzzleConstants* job, u64 item, Adder adder,
                          GLOBAL const u32* tail) {
    HashWord blocks[2 * HASH_BLOCK_WORDS];
    HashWord start[HASH_STATE_WORDS];
    HashWord state[HASH_STATE_WORDS];
    load_item_blocks(job, item, blocks);
    load_midstate(job, start);
    if (INNER_BLOCK == 1) {
        hash_compress(start, blocks, parameters_of(job, 0), any_block(false), plain_adder());
    }
#ifdef HASH_SAVED_WORDS
    word saved[HASH_SAVED_WORDS];
    load_midstate(job, state);
    const u32 no_digits[2] = {0, 0};
    compress_step(job, blocks, no_digits, with_fixed_work(adder, FIXED_SAVE, saved), state);
    const Adder step_adder = with_fixed_work(adder, FIXED_REUSE, saved);
#else
    const Adder step_adder = adder;
#endif
    u32 lowest = ~0U;
    HASH_UNROLL_STEPS for (u32 step = 0; step < job->span; step++) {
        UNROLL for (int i = 0; i < HASH_STATE_WORDS; i++) { state[i] = start[i]; }
        const u32 digits[2] = {job->inner[step][0], job->inner[step][1]};
        compress_step(job, blocks, digits, step_adder, state);
        compress_later_blocks(job, blocks, tail, adder, state);
        const u64 difference = early_difference(job, state, EARLY_WORDS);
        lowest = min_u32(lowest, (u32)difference | (u32)(difference >> 32));
    }
    return lowest == 0;
}
#endif

KERNEL search(CONSTANTS_PARAMETER(PuzzleConstants) constants, Launch launch, GLOBAL u32* hits,
              GLOBAL const u32* tail) {
    CONSTANT PuzzleConstants* job = CONSTANTS_POINTER(constants);
#ifdef IS_GENERAL
    general_compression_search(job, make_adder(SPARE_PIPES), launch, hits, tail);
#else
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        if (item_may_pass(job, launch.first_item + item, make_adder(SPARE_PIPES), tail)) {
            // The compiler must not keep values in registers in order to reuse them here.
            search_item(job, plain_adder(), launch, opaque(item), hits, tail);
        }
    }
#endif
}
