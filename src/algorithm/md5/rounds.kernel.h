// MD5's compression function (RFC 1321), for family/puzzle/compression_search.kernel.h.
#pragma once

#include "family/puzzle/block_shape.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/sum.kernel.h"

#define HASH_WORD_BITS 32
#define HASH_IS_BIG_ENDIAN 0
#define HASH_STATE_WORDS 4
#define HASH_DIGEST_BYTES 16
#define HASH_SAVED_WORDS 64
// On an H100, four hashes to a pass gain 7%. Eight gain less.
#define HASH_UNROLL_STEPS _Pragma("unroll 4")

SLUICE_BEGIN_CODE

enum { MD5_STEPS = 64 };

TABLE u32 md5_sines[MD5_STEPS] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

// Returns which word of the block step t adds.
INLINE int md5_word_of(int t) {
    const int starts[4] = {0, 1, 5, 0};
    const int strides[4] = {1, 5, 3, 7};
    return (starts[t / 16] + (strides[t / 16] * t)) % 16;
}

INLINE word md5_mix(int t, word b, word c, word d) {
    if (t < 32) {
        return t < 16 ? d ^ (b & (c ^ d)) : c ^ (d & (b ^ c));
    }
    return t < 48 ? xor3(b, c, d) : c ^ (b | ~d);
}

INLINE void hash_compress(word* state, const word* block, Quad parameters, BlockShape shape,
                          Adder adder) {
    const int rotations[16] = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
    word s[4];
    UNROLL for (int i = 0; i < 4; i++) { s[i] = state[i]; }
    UNROLL for (int t = 0; t < MD5_STEPS; t++) {
        const int at = md5_word_of(t);
        Sum input = sum_of_literal(splat(md5_sines[t]));
        sum_add(&input, s[0], true, adder);
        if (!has_bit(shape.zero, at)) {
            sum_add(&input, block[at], has_bit(shape.varying, at), adder);
        }
        const word sum = add(sum_total(input, adder, t), md5_mix(t, s[1], s[2], s[3]), adder);
        s[0] = s[3];
        s[3] = s[2];
        s[2] = s[1];
        // This addition stays on NVIDIA's ALU, which does it in the same instruction as the
        // rotation.
        s[1] += rotr(sum, 32 - rotations[(t / 16 * 4) + (t % 4)]);
    }
    UNROLL for (int i = 0; i < 4; i++) { state[i] += s[i]; }
    (void)parameters;
}

SLUICE_END_CODE
