// BLAKE2b's compression function (RFC 7693), in the kernel dialect.
#pragma once

#include "kernel/blake_rounds.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/sum.kernel.h"
#include "kernel/wide.kernel.h"

SLUICE_BEGIN_CODE

enum { BLAKE2B_ROUNDS = 12 };

INLINE wide blake2b_rotr(wide x, int bits, bool on_multiplier) {
    return on_multiplier ? rotr_wide_on_multiplier(x, bits) : rotr_wide(x, bits);
}

// Does half of the function G on a column or a diagonal. With NVIDIA's multiply pipe, that pipe
// takes the rotations by 16 bits and half of those by 24. More would make it as busy as the ALU.
INLINE void blake2b_mix(wide* v, int g, wide input, int d_bits, int b_bits, Adder adder) {
    wide* a = &v[blake_position(g, 0)];
    wide* b = &v[blake_position(g, 1)];
    wide* c = &v[blake_position(g, 2)];
    wide* d = &v[blake_position(g, 3)];
    *a += input + *b;
    *d = blake2b_rotr(*d ^ *a, d_bits, adder.multiply && d_bits == 16);
    *c += *d;
    *b = blake2b_rotr(*b ^ *c, b_bits, adder.multiply && b_bits == 24 && g % 2 != 0);
}

// `bytes` counts the message up to the end of this block, and `is_last` is 1 or 0.
INLINE void blake2b_compress(wide* state, const wide* block, u32 bytes, u32 is_last, Adder adder) {
    wide v[16];
    UNROLL for (int i = 0; i < 8; i++) {
        v[i] = state[i];
        v[8 + i] = splat_wide(sha512_initial[i]);
    }
    v[12] ^= bytes;
    v[14] ^= (u64)0 - is_last;
    UNROLL for (int round = 0; round < BLAKE2B_ROUNDS; round++) {
        UNROLL for (int g = 0; g < 8; g++) {
            blake2b_mix(v, g, block[blake_sigma(round, 2 * g)], 32, 24, adder);
            blake2b_mix(v, g, block[blake_sigma(round, (2 * g) + 1)], 16, 63, adder);
        }
    }
    UNROLL for (int i = 0; i < 8; i++) { state[i] = xor3_wide(state[i], v[i], v[8 + i]); }
}

SLUICE_END_CODE
