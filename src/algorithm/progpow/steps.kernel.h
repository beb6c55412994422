// The steps of a ProgPoW hash that concern one lane, in the kernel dialect with one lane.
#pragma once

#include "algorithm/progpow/constants.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/keccak_rounds.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

#define PROGPOW_FNV_BASIS 0x811c9dc5U

INLINE u32 fnv1a(u32 hash, u32 value) { return (hash ^ value) * 0x01000193U; }

typedef struct {
    u32 z;
    u32 w;
    u32 jsr;
    u32 jcong;
} Kiss99;

INLINE Kiss99 kiss99_seeded(u32 a, u32 b, u32 c, u32 d) {
    Kiss99 state;
    state.z = fnv1a(PROGPOW_FNV_BASIS, a);
    state.w = fnv1a(state.z, b);
    state.jsr = fnv1a(state.w, c);
    state.jcong = fnv1a(state.jsr, d);
    return state;
}

INLINE u32 kiss99_next(Kiss99* state) {
    // This is 36969 * low + high for the two halves of z, with low written as z - (high << 16).
    state->z = (36969U * state->z) + ((1 - (36969U << 16)) * (state->z >> 16));
    state->w = (18000U * state->w) + ((1 - (18000U << 16)) * (state->w >> 16));
    state->jcong = (69069 * state->jcong) + 1234567;
    state->jsr ^= state->jsr << 17;
    state->jsr ^= state->jsr >> 13;
    state->jsr ^= state->jsr << 5;
    return (((state->z << 16) + state->w) ^ state->jcong) + state->jsr;
}

// `kind` should be a compile-time constant, here and in progpow_merge.
INLINE u32 progpow_math(int kind, u32 a, u32 b) {
    switch (kind) {
    case 0: return a + b;
    case 1: return a * b;
    case 2: return multiply_high(a, b);
    case 3: return min_u32(a, b);
    case 4: return rotl_by(a, b);
    case 5: return rotr_by(a, b);
    case 6: return a & b;
    case 7: return a | b;
    case 8: return a ^ b;
    case 9: return 62 - highest_one(a) - highest_one(b);
    default: return count_ones(a) + count_ones(b);
    }
}

INLINE u32 progpow_merge(int kind, u32 rotation, u32 target, u32 value) {
    switch (kind) {
    case 0: return (target * 33) + value;
    case 1: return (target ^ value) * 33;
    case 2: return rotl_by(target, rotation) ^ value;
    default: return rotr_by(target, rotation) ^ value;
    }
}

// Writes what the second Keccak state needs of the first to the first 8 of the 25 words. The first
// two are the mix's seed.
INLINE void progpow_seed(CONSTANT DagConstants* job, const ProgpowKeccak* keccak, u64 nonce,
                         u32* state) {
    UNROLL for (int i = 0; i < 8; i++) { state[i] = job->header[i]; }
    state[8] = (u32)nonce;
    state[9] = (u32)(nonce >> 32);
    UNROLL for (int i = 10; i < 25; i++) { state[i] = keccak->first_padding[i - 10]; }
    keccak_f800(state);
    if (keccak->is_before_0_9_4 != 0) {
        const u32 high = swap_bytes(state[0]);
        state[0] = swap_bytes(state[1]);
        state[1] = high;
    }
}

// Takes the 8 words of progpow_seed followed by the mix hash, and returns whether the hash passes.
INLINE bool progpow_passes(CONSTANT DagConstants* job, const ProgpowKeccak* keccak, u32* state) {
    if (keccak->is_before_0_9_4 != 0) {
        UNROLL for (int i = 24; i >= 10; i--) {
            state[i] = i < 18 ? state[i - 2] : keccak->last_padding[i - 18];
        }
        UNROLL for (int i = 9; i >= 0; i--) { state[i] = i < 8 ? job->header[i] : state[i - 8]; }
    } else {
        UNROLL for (int i = 16; i < 25; i++) { state[i] = keccak->last_padding[i - 16]; }
    }
    keccak_f800(state);
    return rule_passes_bytes(&job->rule, state);
}

SLUICE_END_CODE
