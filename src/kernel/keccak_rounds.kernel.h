// The permutations Keccak-f[1600] and Keccak-f[800], in the kernel dialect with one lane.
#pragma once

#include "kernel/dialect.kernel.h"

SLUICE_BEGIN_CODE

enum { KECCAK_ROUNDS = 24 };

TABLE u64 keccak_round_constants[KECCAK_ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

// Returns a lane's rotation in the step rho. It is a function rather than a table, so that every
// compiler folds it to a constant.
INLINE int keccak_rotation(int lane) {
    const int offsets[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                             25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
    return offsets[lane];
}

// Returns where the step pi moves a lane.
INLINE int keccak_pi(int lane) {
    const int x = lane % 5;
    const int y = lane / 5;
    return y + (5 * (((2 * x) + (3 * y)) % 5));
}

// Defines `name`, which permutes 25 lanes of type Lane in place.
// NOLINTBEGIN(bugprone-macro-parentheses): Lane is a type.
#define DEFINE_KECCAK(name, Lane, rotate, rounds)                                                  \
    INLINE void name(Lane* a) {                                                                    \
        NO_UNROLL for (int round = 0; round < (rounds); round++) {                                 \
            Lane parity[5];                                                                        \
            Lane moved[25];                                                                        \
            UNROLL for (int x = 0; x < 5; x++) {                                                   \
                parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];                   \
            }                                                                                      \
            UNROLL for (int i = 0; i < 25; i++) {                                                  \
                const int x = i % 5;                                                               \
                const Lane mixed = a[i] ^ parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);    \
                moved[keccak_pi(i)] = rotate(mixed, keccak_rotation(i));                           \
            }                                                                                      \
            UNROLL for (int i = 0; i < 25; i++) {                                                  \
                const int row = i - (i % 5);                                                       \
                a[i] = moved[i] ^ (~moved[row + ((i + 1) % 5)] & moved[row + ((i + 2) % 5)]);      \
            }                                                                                      \
            a[0] ^= (Lane)keccak_round_constants[round];                                           \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

INLINE u32 keccak_rotl32(u32 x, int bits) { return bits % 32 == 0 ? x : rotl_by(x, (u32)bits); }

DEFINE_KECCAK(keccak_f1600, u64, rotl64, KECCAK_ROUNDS)
DEFINE_KECCAK(keccak_f800, u32, keccak_rotl32, 22)

// Hashes `count` words and overwrites them with the digest, which has `digest_words` words: 8 or
// 16. `count` must be even and leave room for the padding in one block. Both numbers must be
// compile-time constants.
INLINE void keccak_words(u32* words, int count, int digest_words) {
    u64 state[25];
    UNROLL for (int i = 0; i < 25; i++) { state[i] = 0; }
    UNROLL for (int i = 0; i < count; i++) { state[i / 2] |= (u64)words[i] << (32 * (i % 2)); }
    state[count / 2] ^= 1;
    state[24 - digest_words] ^= (u64)1 << 63;
    keccak_f1600(state);
    UNROLL for (int i = 0; i < digest_words; i++) {
        words[i] = (u32)(state[i / 2] >> (32 * (i % 2)));
    }
}

SLUICE_END_CODE
