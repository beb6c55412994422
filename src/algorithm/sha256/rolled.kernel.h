// The SHA-256d search over versions and nonces, in the kernel dialect. An item is one nonce with
// every version. The version lies in the first block, so all versions share the second block's
// schedule.
#pragma once

#include "algorithm/sha256/rolled_constants.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/rule.kernel.h"
#include "kernel/sha256_rounds.kernel.h"

SLUICE_BEGIN_CODE

// Computes the second block's schedule, with the round constants added from round 16 on.
INLINE void rolled_schedule(CONSTANT RolledConstants* job, word nonce, word* schedule) {
    word w[16];
    UNROLL for (int t = 0; t < 16; t++) { w[t] = splat(t < 3 ? job->tail[t] : 0); }
    w[3] = (rotr(nonce, 8) & 0xff00ff00U) | (rotr(nonce, 24) & 0x00ff00ffU);
    w[4] = splat(0x80000000U);
    w[15] = splat(640);
    UNROLL for (int t = 0; t < 16; t++) { schedule[t] = w[t]; }
    UNROLL for (int t = 16; t < 64; t++) {
        sha256_expand(w, t, 0xffff, plain_adder());
        schedule[t] = materialise(w[t & 15] + sha256_k[t]);
    }
}

INLINE void rolled_first_hash(CONSTANT RolledVersion* version, const word* schedule, Adder adder,
                              word* s) {
    UNROLL for (int i = 0; i < 8; i++) { s[i] = splat(version->after_four_rounds[i]); }
    s[0] = add(schedule[3], s[0], adder);
    s[4] = add(schedule[3], s[4], adder);
    // Words 16 and 17 are the same for every nonce.
    UNROLL for (int t = 4; t < 64; t++) {
        sha256_round(s, t, splat(t < 16 ? sha256_k[t] : 0), schedule[t], t >= 18, 4, adder);
    }
    UNROLL for (int i = 0; i < 8; i++) { s[i] = add(s[i], splat(version->midstate[i]), adder); }
}

// Recomputes the second hash in full and reports the lanes that pass. The hot loop can therefore
// skip the rounds that word 7 does not need.
INLINE void rolled_check_digest(CONSTANT RolledConstants* job, word* first_hash, u32 position,
                                Launch launch, GLOBAL u32* hits) {
    word w[16];
    sha256_restart(first_hash, w);
    sha256_compress_compact(first_hash, w);
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        u32 printed[8];
        UNROLL for (int i = 0; i < 8; i++) {
            printed[i] = swap_bytes(get_lane(first_hash[7 - i], lane));
        }
        if (rule_passes(&job->rule, printed, 8)) {
            report_hit(launch, hits, position + ((u32)lane * job->version_count));
        }
    }
}

INLINE void rolled_search(CONSTANT RolledConstants* job, Adder adder, Launch launch,
                          GLOBAL u32* hits) {
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        word nonce = splat(0);
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            set_lane(&nonce, lane, (u32)launch.first_item + item + (u32)lane);
        }
        word schedule[64];
        rolled_schedule(job, nonce, schedule);
        NO_UNROLL for (u32 version = 0; version < job->version_count; version++) {
            word first_hash[8];
            word state[8];
            word w[16];
            rolled_first_hash(&job->versions[version], schedule, adder, first_hash);
            UNROLL for (int i = 0; i < 8; i++) { state[i] = first_hash[i]; }
            sha256_restart(state, w);
            sha256_compress(state, w, 0, 7, adder);
            if (any_zero((state[7] ^ job->early_want) & job->early_mask)) {
                rolled_check_digest(job, first_hash, (item * job->version_count) + version, launch,
                                    hits);
            }
        }
    }
}

SLUICE_END_CODE
