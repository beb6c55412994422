// Keccak-f[1600] on 32 states at once, bitsliced across a warp. It knows nothing of messages or
// rules, so any search that is built on Keccak can use it.
//
// A thread holds 50 slices, in the order of a split state: thread t has bit t of each word, which
// is bits 2t and 2t + 1 of each lane. A rotation is then a shuffle, which leaves the ALU 122
// instructions a round instead of 174.
#pragma once

#include "kernel/bitslice.kernel.h"
#include "kernel/keccak_split.kernel.h"

enum { KECCAK_SLICED_CONSTANTS = KECCAK_ROUNDS * WARP_THREADS };

// A kernel declares these two arrays in shared memory.
typedef struct {
    IN_SHARED u32* exchange;        // Has EXCHANGE_WORDS elements.
    IN_SHARED u64* round_constants; // Has KECCAK_SLICED_CONSTANTS: each round's pair of slices.
} SlicedKeccak;

// Fills in the round constants. The whole block must call it once, before any round.
INLINE void keccak_sliced_prepare(SlicedKeccak keccak) {
    for (u32 i = thread_in_block(); i < KECCAK_SLICED_CONSTANTS; i += block_threads()) {
        const u32 even = spread_bit(keccak_split_constants[i / WARP_THREADS][0], i % WARP_THREADS);
        const u32 odd = spread_bit(keccak_split_constants[i / WARP_THREADS][1], i % WARP_THREADS);
        keccak.round_constants[i] = ((u64)odd << 32) | even;
    }
    block_barrier();
}

INLINE u32 keccak_sliced_rotl(SlicedKeccak keccak, u32 slice, int bits) {
    return bits % 32 == 0
               ? slice
               : from_lane(keccak.exchange, slice, thread_in_warp() - (u32)bits, WARP_THREADS);
}

// Applies theta, rho and pi, and writes the first `rows` rows of the result to `moved`. Here and
// below, `rows` is a compile-time constant.
INLINE void keccak_sliced_linear(SlicedKeccak keccak, const u32* a, int rows, u32* moved) {
    u32 parity[10];
    u32 turned[10];
    keccak_parities(a, parity);
    UNROLL_EXCHANGES for (int i = 0; i < 10; i++) {
        turned[i] = keccak_sliced_rotl(keccak, parity[i ^ 1], 1 - (i % 2));
    }
    UNROLL_EXCHANGES for (int i = 0; i < KECCAK_STATE_WORDS; i++) {
        if (keccak_destination(i) < 10 * rows) {
            moved[keccak_destination(i)] = keccak_sliced_rotl(
                keccak, keccak_theta(a, parity, turned, i), keccak_word_rotation(i));
        }
    }
}

// Applies chi and iota to the first `rows` rows, which ends a round.
INLINE void keccak_sliced_finish(SlicedKeccak keccak, const u32* moved, int rows, int round,
                                 u32* a) {
    keccak_chi(moved, rows, a);
    const u64 pair = keccak.round_constants[(round * WARP_THREADS) + thread_in_warp()];
    a[0] ^= (u32)pair;
    a[1] ^= (u32)(pair >> 32);
}

INLINE void keccak_sliced_round(SlicedKeccak keccak, u32* a, int rows, int round) {
    u32 moved[KECCAK_STATE_WORDS];
    keccak_sliced_linear(keccak, a, rows, moved);
    keccak_sliced_finish(keccak, moved, rows, round, a);
}

// Runs a permutation from after its first keccak_sliced_linear() until before its last round. The
// caller does those two parts, because it can often do the first once for many hashes, and needs
// only one row of the last.
INLINE void keccak_sliced_middle(SlicedKeccak keccak, const u32* moved, u32* a) {
    keccak_sliced_finish(keccak, moved, 5, 0, a);
    // Two rounds at a time hide the shuffles' latency, and still fit the nearest instruction cache.
    UNROLL_TWICE for (int round = 1; round < KECCAK_ROUNDS - 1; round++) {
        keccak_sliced_round(keccak, a, 5, round);
    }
}
