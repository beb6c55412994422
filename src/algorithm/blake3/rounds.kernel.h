// BLAKE3's compression function, for family/puzzle/compression_search.kernel.h. A block's
// parameters are its chunk's number, its length, its flags, and its moves.
//
// BLAKE3 hashes chunks of 1 KiB, and joins their results in a binary tree. A nonce changes only one
// or two chunks, and the path from them to the root, so the host turns each parent on that path
// into a tail block. The state is the current chaining value, followed by one that is set aside.
#pragma once

#include "family/puzzle/block_shape.kernel.h"
#include "kernel/blake3_rounds.kernel.h"

#define HASH_WORD_BITS 32
#define HASH_IS_BIG_ENDIAN 0
#define HASH_STATE_WORDS 16
#define HASH_DIGEST_BYTES 32

SLUICE_BEGIN_CODE

// The moves say where a parent's children are. The block holds any child that they do not name.
enum {
    BLAKE3_EXCHANGE_FIRST = 1, // The current value and the one set aside first change places.
    BLAKE3_CURRENT_IS_LEFT = 2,
    BLAKE3_CURRENT_IS_RIGHT = 4,
    BLAKE3_ASIDE_IS_RIGHT = 8,
};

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
    blake3_rounds(v, m, parameters.x, parameters.y, parameters.z, adder);
    UNROLL for (int i = 0; i < 8; i++) { state[i] = v[i] ^ v[8 + i]; }
}

SLUICE_END_CODE
