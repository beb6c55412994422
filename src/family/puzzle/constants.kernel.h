// What the host tells a puzzle's kernel. The host and the kernels both compile this file.
//
// A nonce is an index written as digits in some base. Its lowest few digits are called the inner
// digits. The kernel's hot loop takes them from a table, one step for each of an item's `span`
// indices. The other digits are the outer digits, and the kernel writes them once for each item.
#pragma once

#include "core/digest_rule.kernel.h"
#include "core/types.kernel.h"

SLUICE_BEGIN_TYPES

enum {
    PUZZLE_MAX_SPAN = 256,
    PUZZLE_MAX_STATE_WORDS = 50,
    PUZZLE_MAX_BLOCK_WORDS = 34,
    PUZZLE_PARAMETERS = 4, // See Block::parameters.
};

typedef struct {
    // The state after the blocks that lie wholly before the nonce.
    u32 midstate[PUZZLE_MAX_STATE_WORDS];
    // The one or two blocks that hold the nonce, with zeros in its place.
    u32 message[2 * PUZZLE_MAX_BLOCK_WORDS];
    u32 parameters[2][PUZZLE_PARAMETERS];

    DigestRule rule;
    // A quick first test: a digest can pass the rule only if the bits of the final state under
    // early_mask equal early_want.
    u32 early_want[RULE_WORDS];
    u32 early_mask[RULE_WORDS];

    u32 base;
    u32 outer_digits;
    u32 outer_position; // The byte of `message` that holds the lowest outer digit.
    u32 outer_step;     // The distance to the next digit: 1, or -1 as a u32.
    u32 span;
    u32 inner_word; // The word of `message` that holds the first inner byte.

    u32 continues; // Whether outer digits follow the inner digits' block.
    // The number of blocks after the nonce's. The kernel's first buffer holds them in prepared
    // form.
    u32 tail_blocks;
    u32 twice;    // Whether the digest is hashed again.
    u32 reversed; // Whether the digest is printed last byte first.

    // The inner digits of each step, as bits of inner_word and of the word after it.
    u32 inner[PUZZLE_MAX_SPAN][2];
    u8 alphabet[256];

    // A bit for each word of early_mask that is worth testing. A kernel may test any others too.
    u32 early_words;
} PuzzleConstants;

SLUICE_END_TYPES
