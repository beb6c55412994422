// The part of BLAKE-512 that Heavycoin uses, in the kernel dialect with one lane.
#pragma once

#include "kernel/blake_rounds.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

TABLE u64 blake512_pi[16] = {
    0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
    0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
    0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69};

INLINE u64 blake512_swap_bytes(u64 x) {
    return ((u64)swap_bytes((u32)x) << 32) | swap_bytes((u32)(x >> 32));
}

INLINE void blake512_compress(u64* hash, const u64* m, u64 counter) {
    u64 v[16];
    UNROLL for (int i = 0; i < 8; i++) {
        v[i] = hash[i];
        v[8 + i] = blake512_pi[i];
    }
    v[12] ^= counter;
    v[13] ^= counter;
    NO_UNROLL for (int round = 0; round < 16; round++) {
        const u64 order = blake_orders[round % 10];
        UNROLL for (int step = 0; step < 16; step++) {
            const int a = blake_position(step / 2, 0);
            const int b = blake_position(step / 2, 1);
            const int c = blake_position(step / 2, 2);
            const int d = blake_position(step / 2, 3);
            const u64 addend = m[(order >> (60 - (4 * step))) & 15] ^
                               blake512_pi[(order >> (60 - (4 * (step ^ 1)))) & 15];
            v[a] += v[b] + addend;
            v[d] = rotl64(v[d] ^ v[a], step % 2 == 0 ? 32 : 48);
            v[c] += v[d];
            v[b] = rotl64(v[b] ^ v[c], step % 2 == 0 ? 39 : 53);
        }
    }
    UNROLL for (int i = 0; i < 8; i++) { hash[i] ^= v[i] ^ v[8 + i]; }
}

// Returns bytes 24 to 31 of the digest of a 116-byte message. The message and the result are
// little-endian words.
INLINE u64 blake512_lane(const u64* message) {
    u64 hash[8];
    u64 m[16];
    UNROLL for (int i = 0; i < 8; i++) { hash[i] = sha512_initial[i]; }
    UNROLL for (int i = 0; i < 16; i++) { m[i] = blake512_swap_bytes(message[i]); }
    m[14] |= 0x80000000U;
    NO_UNROLL for (int block = 0; block < 2; block++) {
        blake512_compress(hash, m, block == 0 ? 928 : 0);
        UNROLL for (int i = 0; i < 16; i++) { m[i] = 0; }
        m[13] = 1;
        m[15] = 928;
    }
    return blake512_swap_bytes(hash[3]);
}

SLUICE_END_CODE
