// BLAKE2b's compression function (RFC 7693), for family/puzzle/compression_search.kernel.h. A
// block's parameters are the number of bytes up to its end, and whether it is the last.
#pragma once

#include "family/puzzle/block_shape.kernel.h"
#include "kernel/blake2b_rounds.kernel.h"

#define HASH_WORD_BITS 64
#define HASH_IS_BIG_ENDIAN 0
#define HASH_STATE_WORDS 8
#define HASH_DIGEST_BYTES 32

SLUICE_BEGIN_CODE

INLINE void hash_compress(wide* state, const wide* block, Quad parameters, BlockShape shape,
                          Adder adder) {
    blake2b_compress(state, block, parameters.x, parameters.y, adder);
    (void)shape;
}

SLUICE_END_CODE
