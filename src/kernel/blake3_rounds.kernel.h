// BLAKE3's compression function, in the kernel dialect.
#pragma once

#include "kernel/blake_rounds.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/sha256_rounds.kernel.h"
#include "kernel/sum.kernel.h"

SLUICE_BEGIN_CODE

enum { BLAKE3_ROUNDS = 7 };
enum { BLAKE3_CHUNK_START = 1, BLAKE3_CHUNK_END = 2, BLAKE3_PARENT = 4, BLAKE3_ROOT = 8 };

// Returns which word of the block is input i of a round.
INLINE int blake3_word_of(int round, int i) {
    const int permutation[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    UNROLL for (int earlier = 0; earlier < BLAKE3_ROUNDS; earlier++) {
        i = earlier < round ? permutation[i] : i;
    }
    return i;
}

// Does half of the function G on a column or a diagonal.
INLINE void blake3_mix(word* v, int g, word input, int d_bits, int b_bits, Adder adder) {
    word* a = &v[blake_position(g, 0)];
    word* b = &v[blake_position(g, 1)];
    word* c = &v[blake_position(g, 2)];
    word* d = &v[blake_position(g, 3)];
    *a = add(*a + input, *b, adder);
    *d = rotr(*d ^ *a, d_bits);
    *c = add(*c, *d, adder);
    *b = rotr(*b ^ *c, b_bits);
}

// Runs the rounds on the block `m`. The first eight of the sixteen words of `v` hold the chaining
// value, and the next one is then v[i] ^ v[8 + i].
INLINE void blake3_rounds(word* v, const word* m, u32 chunk, u32 bytes, u32 flags, Adder adder) {
    UNROLL for (int i = 0; i < 4; i++) { v[8 + i] = splat(sha256_initial[i]); }
    v[12] = splat(chunk);
    v[13] = splat(0);
    v[14] = splat(bytes);
    v[15] = splat(flags);
    UNROLL for (int round = 0; round < BLAKE3_ROUNDS; round++) {
        UNROLL for (int g = 0; g < 8; g++) {
            blake3_mix(v, g, m[blake3_word_of(round, 2 * g)], 16, 12, adder);
            blake3_mix(v, g, m[blake3_word_of(round, (2 * g) + 1)], 8, 7, adder);
        }
    }
}

SLUICE_END_CODE
