// Keccak-f[1600] over `wide`, in the kernel dialect. Each Keccak lane is one whole 64-bit value.
#pragma once

#include "kernel/dialect.kernel.h"
#include "kernel/keccak_rounds.kernel.h"
#include "kernel/wide.kernel.h"

SLUICE_BEGIN_CODE

enum { KECCAK_STATE_LANES = 25, KECCAK_BLOCK_LANES = 17 };

INLINE void keccak_wide_round(wide* a, int round) {
    wide parity[5];
    wide moved[KECCAK_STATE_LANES];
    UNROLL for (int x = 0; x < 5; x++) {
        parity[x] = xor3_wide(xor3_wide(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
    }
    UNROLL for (int x = 0; x < 5; x++) {
        const wide turned = rotr_wide(parity[(x + 1) % 5], 63);
        UNROLL for (int i = x; i < KECCAK_STATE_LANES; i += 5) {
            moved[keccak_pi(i)] = rotr_wide(xor3_wide(parity[(x + 4) % 5], turned, a[i]),
                                            (64 - keccak_rotation(i)) % 64);
        }
    }
    UNROLL for (int i = 0; i < KECCAK_STATE_LANES; i++) {
        const int row = i - (i % 5);
        a[i] = moved[i] ^ (~moved[row + ((i + 1) % 5)] & moved[row + ((i + 2) % 5)]);
    }
    a[0] ^= keccak_round_constants[round];
}

// The last round stands outside the loop, so the compiler can drop what a digest does not need.
INLINE void keccak_wide_permute(wide* a) {
    NO_UNROLL for (int round = 0; round < KECCAK_ROUNDS - 1; round++) {
        keccak_wide_round(a, round);
    }
    keccak_wide_round(a, KECCAK_ROUNDS - 1);
}

SLUICE_END_CODE
