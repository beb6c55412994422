// The steps of FishHash that the CPU and the GPUs share, in the kernel dialect.
#pragma once

#include "algorithm/fishhash/constants.kernel.h"
#include "family/dag/items.kernel.h"
#include "kernel/blake3_rounds.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

// Replaces the chaining value in the first 8 of the 16 words of `state` by a block's whole output.
INLINE void fishhash_compress(word* state, const word* block, u32 bytes, u32 flags) {
    word v[16];
    UNROLL for (int i = 0; i < 8; i++) { v[i] = state[i]; }
    blake3_rounds(v, block, 0, bytes, flags, plain_adder());
    UNROLL for (int i = 0; i < 8; i++) {
        state[8 + i] = v[8 + i] ^ state[i];
        state[i] = v[i] ^ v[8 + i];
    }
}

// Writes the 16 words of a seed in each lane, starting with the nonce `first`.
INLINE void fishhash_seed(CONSTANT FishhashHeader* header, u64 first, word* seed) {
    word block[16];
    UNROLL for (int i = 0; i < 16; i++) { block[i] = splat(i < 11 ? header->last_words[i] : 0); }
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        const u64 nonce = first + (u64)lane;
        set_lane(&block[11], lane, swap_bytes((u32)(nonce >> 32)));
        set_lane(&block[12], lane, swap_bytes((u32)nonce));
    }
    UNROLL for (int i = 0; i < 8; i++) { seed[i] = splat(header->chaining_value[i]); }
    fishhash_compress(seed, block, FISHHASH_HEADER_BYTES % 64, BLAKE3_CHUNK_END | BLAKE3_ROOT);
}

// Mixes the same quad of a step's three pages into a quad of the mix.
INLINE Quad fishhash_mix(Quad mix, Quad a, Quad b, Quad c) {
    const u64 first = (join_halves(a.x, a.y) * join_halves(fnv1(mix.x, b.x), fnv1(mix.y, b.y))) +
                      join_halves(mix.x ^ c.x, mix.y ^ c.y);
    const u64 second = (join_halves(a.z, a.w) * join_halves(fnv1(mix.z, b.z), fnv1(mix.w, b.w))) +
                       join_halves(mix.z ^ c.z, mix.w ^ c.w);
    return make_quad((u32)first, (u32)(first >> 32), (u32)second, (u32)(second >> 32));
}

// Hashes each lane's FISHHASH_WORDS words, and reports those that pass. Lane 0 has `item`.
INLINE void fishhash_finish(CONSTANT DagConstants* job, const word* words, Launch launch,
                            GLOBAL u32* hits, u32 item) {
    word state[16];
    word last[16];
    UNROLL for (int i = 0; i < 8; i++) {
        state[i] = splat(sha256_initial[i]);
        last[i] = words[16 + i];
        last[8 + i] = splat(0);
    }
    fishhash_compress(state, words, 64, BLAKE3_CHUNK_START);
    fishhash_compress(state, last, 32, BLAKE3_CHUNK_END | BLAKE3_ROOT);
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        u32 digest[8];
        UNROLL for (int i = 0; i < 8; i++) { digest[i] = get_lane(state[i], lane); }
        if (rule_passes_bytes(&job->rule, digest)) {
            report_hit(launch, hits, item + (u32)lane);
        }
    }
}

SLUICE_END_CODE
