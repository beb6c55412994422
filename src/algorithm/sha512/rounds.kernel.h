// SHA-512's compression function (FIPS 180-4), for family/puzzle/compression_search.kernel.h.
#pragma once

#include "family/puzzle/block_shape.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/fp64_shift.kernel.h"
#include "kernel/sum.kernel.h"
#include "kernel/wide.kernel.h"

#define HASH_WORD_BITS 64
#define HASH_IS_BIG_ENDIAN 1
#define HASH_STATE_WORDS 8
#define HASH_DIGEST_BYTES 64

SLUICE_BEGIN_CODE

enum { SHA512_ROUNDS = 80 };

TABLE u64 sha512_k[SHA512_ROUNDS] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};

// The FP64 pipe takes six of a round's twelve shifts and rotations. On an H100, more are slower.
INLINE wide sha512_rotr(wide x, int bits, Adder adder) {
    return adder.fp64 ? fp64_rotr_wide(x, bits) : rotr_wide(x, bits);
}

INLINE wide sha512_shift(wide x, int bits, Adder adder) {
    return adder.fp64 ? fp64_shift_wide_right(x, bits) : x >> bits;
}

INLINE wide sha512_sum0(wide x) {
    return xor3_wide(rotr_wide(x, 28), rotr_wide(x, 34), rotr_wide(x, 39));
}

INLINE wide sha512_sum1(wide x, Adder adder) {
    return xor3_wide(sha512_rotr(x, 14, adder), sha512_rotr(x, 18, adder), rotr_wide(x, 41));
}

INLINE wide sha512_sigma0(wide x, Adder adder) {
    return xor3_wide(rotr_wide(x, 1), rotr_wide(x, 8), sha512_shift(x, 7, adder));
}

INLINE wide sha512_sigma1(wide x, Adder adder) {
    return xor3_wide(sha512_rotr(x, 19, adder), sha512_rotr(x, 61, adder),
                     sha512_shift(x, 6, adder));
}

// Runs the sixteen rounds from `base` on. With `expands`, each first computes its word of `w`.
INLINE void sha512_sixteen_rounds(wide* s, wide* w, int base, bool expands, Adder adder) {
    UNROLL for (int t = 0; t < 16; t++) {
        if (expands) {
            w[t] += sha512_sigma0(w[(t + 1) % 16], adder) + w[(t + 9) % 16] +
                    sha512_sigma1(w[(t + 14) % 16], adder);
        }
        const wide first = s[7] + w[t] + sha512_k[base + t] + (s[6] ^ (s[4] & (s[5] ^ s[6]))) +
                           sha512_sum1(s[4], adder);
        const wide a = first + majority_wide(s[0], s[1], s[2]) + sha512_sum0(s[0]);
        UNROLL for (int i = 7; i > 0; i--) { s[i] = s[i - 1]; }
        s[4] += first;
        s[0] = a;
    }
}

// All 80 rounds would not fit in a GPU's instruction cache, which would cost more than the FP64
// pipe gains. Only those are unrolled in which some work may be the same for every step of an item.
INLINE void hash_compress(wide* state, const wide* block, Quad parameters, BlockShape shape,
                          Adder adder) {
    wide s[8];
    wide w[16];
    UNROLL for (int i = 0; i < 8; i++) { s[i] = state[i]; }
    UNROLL for (int i = 0; i < 16; i++) { w[i] = block[i]; }
    const bool has_fixed_words = shape.varying != 0xffff;
    sha512_sixteen_rounds(s, w, 0, false, adder);
    if (has_fixed_words) {
        sha512_sixteen_rounds(s, w, 16, true, adder);
    }
    NO_UNROLL for (int base = has_fixed_words ? 32 : 16; base < SHA512_ROUNDS; base += 16) {
        sha512_sixteen_rounds(s, w, base, true, adder);
    }
    UNROLL for (int i = 0; i < 8; i++) { state[i] += s[i]; }
    (void)parameters;
}

SLUICE_END_CODE
