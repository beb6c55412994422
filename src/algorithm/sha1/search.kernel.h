// The SHA-1 search, in the kernel dialect: for CUDA, OpenCL and CPU vectors.
//
// SHA-1's message schedule is linear over XOR. The kernel computes the schedule of an item once,
// and the host computes that of each step's inner digits. A schedule word then costs one XOR
// instead of three instructions, wherever the nonce lies.
#pragma once

#include "algorithm/sha1/rounds.kernel.h"
#include "family/puzzle/message.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"

SLUICE_BEGIN_CODE

// Reports the lanes that pass. Lane N has the index at position + N * span.
INLINE void sha1_check_digest(CONSTANT PuzzleConstants* job, const word* state, u32 position,
                              Launch launch, GLOBAL u32* hits) {
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        u32 printed[5];
        UNROLL for (int i = 0; i < 5; i++) { printed[i] = get_lane(state[i], lane); }
        if (rule_passes(&job->rule, printed, 5)) {
            report_hit(launch, hits, position + ((u32)lane * job->span));
        }
    }
}

// `is_long` is a compile-time constant. It must be true if any block follows that of the inner
// digits.
INLINE void sha1_search(CONSTANT PuzzleConstants* job, bool is_long, u32 early_words, Adder adder,
                        Launch launch, GLOBAL u32* hits, GLOBAL const Quad* tail,
                        GLOBAL const Quad* steps) {
    const u32 tail_blocks = is_long ? job->tail_blocks : 0;
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        word w[SHA1_ROUNDS];
        word next[16];
        word start[5];
        write_items(job, launch.first_item + item, 16, true, w, next);
        UNROLL for (int i = 0; i < 5; i++) { start[i] = splat(job->midstate[i]); }
        if (job->inner_word >= 16) {
            sha1_compress(start, w, plain_adder());
            UNROLL for (int i = 0; i < 16; i++) { w[i] = next[i]; }
        }
        sha1_schedule(w);
        UNROLL for (int t = 16; t < SHA1_ROUNDS; t++) { w[t] = materialise(w[t]); }

        NO_UNROLL for (u32 step = 0; step < job->span; step++) {
            word state[5];
            UNROLL for (int i = 0; i < 5; i++) { state[i] = start[i]; }
            sha1_rounds(state, true, w, true, steps + ((u64)step * SHA1_ROUNDS / 4), adder);
            if (is_long && job->continues != 0) {
                sha1_compress(state, next, adder);
            }
            NO_UNROLL for (u32 block = 0; block < tail_blocks; block++) {
                sha1_rounds(state, false, w, true, tail + ((u64)block * SHA1_ROUNDS / 4), adder);
            }
            if (may_pass(job, state, 5, early_words)) {
                sha1_check_digest(job, state, (item * job->span) + step, launch, hits);
            }
        }
    }
}

SLUICE_END_CODE
