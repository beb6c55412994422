// BLAKE3's compression function, for family/puzzle/compression_search.kernel.h. A block's
// parameters are its chunk's number, its length, its flags, and its moves.
//
// BLAKE3 hashes chunks of 1 KiB, and joins their results in a binary tree. A nonce changes only one
// or two chunks, and the path from them to the root, so the host turns each parent on that path
// into a tail block. The state is the current chaining value, followed by one that is set aside.
#pragma once

#include "family/puzzle/block_shape.kernel.h"
#include "kernel/blake_rounds.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/sha256_rounds.kernel.h"
#include "kernel/sum.kernel.h"

#define HASH_WORD_BITS 32
#define HASH_IS_BIG_ENDIAN 0
#define HASH_STATE_WORDS 16
#define HASH_DIGEST_BYTES 32

SLUICE_BEGIN_CODE

enum { BLAKE3_ROUNDS = 7 };
enum { BLAKE3_CHUNK_START = 1, BLAKE3_CHUNK_END = 2, BLAKE3_PARENT = 4, BLAKE3_ROOT = 8 };

// The moves say where a parent's children are. The block holds any child that they do not name.
enum {
    BLAKE3_EXCHANGE_FIRST = 1, // The current value and the one set aside first change places.
    BLAKE3_CURRENT_IS_LEFT = 2,
    BLAKE3_CURRENT_IS_RIGHT = 4,
    BLAKE3_ASIDE_IS_RIGHT = 8,
};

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

INLINE void blake3_place_children(word* state, u32 moves, word* m) {
    UNROLL for (int i = 0; i < 8; i++) {
        const bool exchanges = (moves & BLAKE3_EXCHANGE_FIRST) != 0;
        const word current = exchanges ? state[8 + i] : state[i];
        state[8 + i] = exchanges ? state[i] : state[8 + i];
        m[i] = (moves & BLAKE3_CURRENT_IS_LEFT) != 0 ? current : m[i];
        m[8 + i] = (moves & BLAKE3_CURRENT_IS_RIGHT) != 0 ? current : m[8 + i];
        m[8 + i] = (moves & BLAKE3_ASIDE_IS_RIGHT) != 0 ? state[8 + i] : m[8 + i];
        state[i] = splat(sha256_initial[i]);
    }
}

INLINE void hash_compress(word* state, const word* block, Quad parameters, BlockShape shape,
                          Adder adder) {
    word m[16];
    UNROLL for (int i = 0; i < 16; i++) { m[i] = block[i]; }
    if (shape.may_be_tail && (parameters.z & BLAKE3_PARENT) != 0) {
        blake3_place_children(state, parameters.w, m);
    }
    const bool starts_chunk = (parameters.z & BLAKE3_CHUNK_START) != 0;
    word v[16];
    UNROLL for (int i = 0; i < 8; i++) {
        v[i] = starts_chunk ? splat(sha256_initial[i]) : state[i];
        state[8 + i] = starts_chunk ? state[i] : state[8 + i];
    }
    UNROLL for (int i = 0; i < 4; i++) { v[8 + i] = splat(sha256_initial[i]); }
    v[12] = splat(parameters.x);
    v[13] = splat(0);
    v[14] = splat(parameters.y);
    v[15] = splat(parameters.z);
    UNROLL for (int round = 0; round < BLAKE3_ROUNDS; round++) {
        UNROLL for (int g = 0; g < 8; g++) {
            blake3_mix(v, g, m[blake3_word_of(round, 2 * g)], 16, 12, adder);
            blake3_mix(v, g, m[blake3_word_of(round, (2 * g) + 1)], 8, 7, adder);
        }
    }
    UNROLL for (int i = 0; i < 8; i++) { state[i] = v[i] ^ v[8 + i]; }
}

SLUICE_END_CODE
