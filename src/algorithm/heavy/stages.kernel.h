// The Heavycoin hash in two stages, in the kernel dialect. The first stage runs HEFTY1 and then
// SHA-256, the cheapest of the four final hashes, on every nonce. The few nonces that can still
// pass are the survivors, and the second stage runs the other three hashes on them.
#pragma once

#include "algorithm/heavy/blake512.kernel.h"
#include "algorithm/heavy/groestl512.kernel.h"
#include "algorithm/heavy/hefty1.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/keccak_rounds.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

// The first stage passes on HEFTY1's digest, followed by words 6 and 7 of SHA-256's.
enum { HEAVY_CARRIED = 10 };

INLINE void heavy_second_block(CONSTANT HeavyConstants* job, word nonce, word* w) {
    UNROLL for (int i = 0; i < 16; i++) { w[i] = splat(i < 5 ? job->header[16 + i] : 0); }
    w[3] = (rotr(nonce, 8) & 0xff00ff00U) | (rotr(nonce, 24) & 0x00ff00ffU);
}

// Returns zero in the lanes that survive.
INLINE word heavy_first_stage(CONSTANT HeavyConstants* job, word nonce, word* carried) {
    const Adder adder = make_adder(SPARE_PIPES);
    HeftySide side = {
        splat(job->hefty_side[0]),
        {splat(job->hefty_side[1]), splat(job->hefty_side[2]), splat(job->hefty_side[3])}};
    word w[16];
    heavy_second_block(job, nonce, w);
    w[5] = splat(0x80000000U);
    w[15] = splat(84 * 8);
    UNROLL for (int i = 0; i < 8; i++) { carried[i] = splat(job->hefty_state[i]); }
    hefty_compress(carried, &side, w, 3, adder);

    word state[8];
    heavy_second_block(job, nonce, w);
    UNROLL for (int i = 0; i < 8; i++) {
        w[5 + i] = carried[i];
        state[i] = splat(job->sha256_state[i]);
    }
    w[13] = splat(0x80000000U);
    w[15] = splat(116 * 8);
#if SPARE_PIPES // Unrolling gains 2% on NVIDIA. Other compilers take too long over it.
    sha256_compress(state, w, 3, 12, adder);
#else
    sha256_compress_compact(state, w);
#endif
    carried[8] = state[6];
    carried[9] = state[7];
    return (state[7] ^ swap_bytes((u32)(job->want[HEAVY_SHA256] >> 32))) &
           swap_bytes((u32)(job->forced[HEAVY_SHA256] >> 32));
}

// Returns bytes 24 to 31 of the Keccak-512 digest of a 116-byte message. The message and the result
// are little-endian words.
INLINE u64 heavy_keccak_lane(const u64* message) {
    u64 state[25];
    UNROLL for (int i = 0; i < 25; i++) { state[i] = i < 9 ? message[i] : 0; }
    keccak_f1600(state);
    UNROLL for (int i = 0; i < 6; i++) { state[i] ^= message[9 + i]; }
    state[5] ^= (u64)1 << 32;
    state[8] ^= (u64)1 << 63;
    keccak_f1600(state);
    return state[3];
}

// Moves bit k of a byte to bit 4k.
INLINE u32 heavy_spread(u32 bits) {
    bits = (bits | (bits << 12)) & 0x000f000fU;
    bits = (bits | (bits << 6)) & 0x03030303U;
    return (bits | (bits << 3)) & 0x11111111U;
}

INLINE bool heavy_may_pass(CONSTANT HeavyConstants* job, const u64* lanes, int which) {
    return ((lanes[which] ^ job->want[which]) & job->forced[which]) == 0;
}

// Returns whether a survivor's whole hash passes the rule.
INLINE bool heavy_second_stage(CONSTANT HeavyConstants* job, u32 nonce, const u32* carried) {
    u64 message[16];
    NO_UNROLL for (int i = 0; i < 16; i++) { message[i] = 0; }
    NO_UNROLL for (int i = 0; i < 29; i++) {
        const u32 value = swap_bytes(i < 21 ? job->header[i] : carried[i - 21]);
        message[i / 2] |= (u64)(i == 19 ? nonce : value) << (32 * (i % 2));
    }
    u64 lanes[4];
    lanes[HEAVY_SHA256] = ((u64)swap_bytes(carried[9]) << 32) | swap_bytes(carried[8]);
    lanes[HEAVY_KECCAK] = heavy_keccak_lane(message);
    if (!heavy_may_pass(job, lanes, HEAVY_KECCAK)) {
        return false;
    }
    // BLAKE goes before Groestl, which costs several times as much.
    lanes[HEAVY_BLAKE] = blake512_lane(message);
    if (!heavy_may_pass(job, lanes, HEAVY_BLAKE)) {
        return false;
    }
    lanes[HEAVY_GROESTL] = groestl512_lane(message);

    u32 printed[8];
    UNROLL for (int i = 0; i < 8; i++) {
        printed[i] = 0;
        UNROLL for (int which = 0; which < 4; which++) {
            printed[i] |= heavy_spread((u32)(lanes[which] >> (56 - (8 * i))) & 0xff) << which;
        }
    }
    return rule_passes(&job->rule, printed, 8);
}

SLUICE_END_CODE
