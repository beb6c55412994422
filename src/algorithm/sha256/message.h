// The steps of a SHA-256 search that concern one lane: writing its nonce and judging its digest.
#pragma once

#include "kernel/judge.h"

// Fills `message` with two blocks that hold the outer digits of item `item`.
INLINE void sha256_write_item(CONSTANT Sha256Constants* job, u64 item, u32* message) {
    for (int i = 0; i < 32; i++) {
        message[i] = job->message[i];
    }
    u32 position = job->outer_position;
    NO_UNROLL for (u32 digit = 0; digit < job->outer_digits; digit++) {
        const u64 rest = item / job->base;
        const u32 symbol = job->alphabet[(u32)item - ((u32)rest * job->base)];
        message[position / 4] |= symbol << (24 - (8 * (position % 4)));
        position += job->outer_step;
        item = rest;
    }
}

// Whether outer digits lie in the block after the inner one.
INLINE bool sha256_continues(CONSTANT Sha256Constants* job) {
    return job->nonce_blocks == 2 && job->inner_word < 16;
}

// The exact test of a final state.
INLINE bool sha256_passes(CONSTANT Sha256Constants* job, const u32* state, bool reversed) {
    u32 printed[8];
    UNROLL for (int i = 0; i < 8; i++) {
        printed[i] = reversed ? swap_bytes(state[7 - i]) : state[i];
    }
    return rule_passes(&job->rule, printed);
}
