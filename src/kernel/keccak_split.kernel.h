// Keccak-f[1600] over `word`, in the kernel dialect. It uses bit interleaving: each 64-bit Keccak
// lane is split into one word of its even bits and one of its odd bits. A rotation by one
// bit then has to rotate only one of the two.
#pragma once

#include "kernel/dialect.kernel.h"
#include "kernel/keccak_rounds.kernel.h"

SLUICE_BEGIN_CODE

enum { KECCAK_STATE_WORDS = 50, KECCAK_BLOCK_WORDS = 34 };

TABLE u32 keccak_split_constants[KECCAK_ROUNDS][2] = {
    {1, 0x00000000}, {0, 0x00000089}, {0, 0x8000008b}, {0, 0x80008080}, {1, 0x0000008b},
    {1, 0x00008000}, {1, 0x80008088}, {1, 0x80000082}, {0, 0x0000000b}, {0, 0x0000000a},
    {1, 0x00008082}, {0, 0x00008003}, {1, 0x0000808b}, {1, 0x8000000b}, {1, 0x8000008a},
    {1, 0x80000081}, {0, 0x80000081}, {0, 0x80000008}, {0, 0x00000083}, {0, 0x80008003},
    {1, 0x80008088}, {0, 0x80000088}, {1, 0x00008000}, {0, 0x80008082}};

// Exchanges the bits under `mask` with those `distance` above them.
INLINE word keccak_swap(word x, u32 mask, int distance) {
    const word difference = (x ^ (x >> distance)) & mask;
    return x ^ difference ^ (difference << distance);
}

// Moves the even bits to the lower half and the odd bits to the upper half. With `back`, it undoes
// that.
INLINE word keccak_sort_bits(word x, bool back) {
    const u32 masks[4] = {0x22222222, 0x0c0c0c0c, 0x00f000f0, 0x0000ff00};
    UNROLL for (int i = 0; i < 4; i++) {
        const int stage = back ? 3 - i : i;
        x = keccak_swap(x, masks[stage], 1 << stage);
    }
    return x;
}

// Converts `count` little-endian words to split lanes. With `back`, it undoes that.
INLINE void keccak_split(word* words, int count, bool back) {
    UNROLL for (int i = 0; i < count; i += 2) {
        const word first = back ? words[i] : keccak_sort_bits(words[i], false);
        const word second = back ? words[i + 1] : keccak_sort_bits(words[i + 1], false);
        const word lower = (first & 0xffffU) | (second << 16);
        const word upper = (first >> 16) | (second & 0xffff0000U);
        words[i] = back ? keccak_sort_bits(lower, true) : lower;
        words[i + 1] = back ? keccak_sort_bits(upper, true) : upper;
    }
}

INLINE word keccak_rotl(word x, int bits) { return bits % 32 == 0 ? x : rotr(x, 32 - bits); }

// Returns how far rho rotates word i.
INLINE int keccak_word_rotation(int i) { return ((i % 2) + keccak_rotation(i / 2)) / 2; }

// Returns where rho and pi move word i. A rotation by an odd distance swaps a lane's two words.
INLINE int keccak_destination(int i) {
    return (2 * keccak_pi(i / 2)) + ((i + keccak_rotation(i / 2)) % 2);
}

INLINE void keccak_parities(const word* a, word* parity) {
    UNROLL for (int i = 0; i < 10; i++) {
        parity[i] = xor3(xor3(a[i], a[i + 10], a[i + 20]), a[i + 30], a[i + 40]);
    }
}

// Returns word i after theta. `turned` holds the parities, rotated by one bit.
INLINE word keccak_theta(const word* a, const word* parity, const word* turned, int i) {
    return xor3(a[i], parity[(i + 8) % 10], turned[(i + 2) % 10]);
}

// Writes the first `rows` rows of `a`. That number must be a compile-time constant.
INLINE void keccak_chi(const word* moved, int rows, word* a) {
    UNROLL for (int i = 0; i < 10 * rows; i++) {
        const int row = i - (i % 10);
        a[i] = moved[i] ^ (~moved[row + ((i + 2) % 10)] & moved[row + ((i + 4) % 10)]);
    }
}

// Applies theta, rho and pi, which are the linear part of a round.
INLINE void keccak_split_linear(const word* a, word* moved) {
    word parity[10];
    word turned[10];
    keccak_parities(a, parity);
    UNROLL for (int i = 0; i < 10; i++) { turned[i] = keccak_rotl(parity[i ^ 1], 1 - (i % 2)); }
    UNROLL for (int i = 0; i < KECCAK_STATE_WORDS; i++) {
        moved[keccak_destination(i)] =
            keccak_rotl(keccak_theta(a, parity, turned, i), keccak_word_rotation(i));
    }
}

INLINE void keccak_split_round(word* a, int round) {
    word moved[KECCAK_STATE_WORDS];
    keccak_split_linear(a, moved);
    keccak_chi(moved, 5, a);
    a[0] ^= keccak_split_constants[round][0];
    a[1] ^= keccak_split_constants[round][1];
}

// The loop stays rolled, because the unrolled rounds would not fit in a GPU's instruction cache.
INLINE void keccak_split_rounds(word* a, int rounds) {
    NO_UNROLL for (int round = 0; round < rounds; round++) { keccak_split_round(a, round); }
}

INLINE void keccak_add_block(word* a, const word* block) {
    UNROLL for (int i = 0; i < KECCAK_BLOCK_WORDS; i++) { a[i] ^= block[i]; }
}

SLUICE_END_CODE
