// The SHA-256 and SHA-256d search, in the kernel dialect: for CUDA, OpenCL and CPU vectors.
#pragma once

#include "algorithm/sha256/digest.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/sha256_rounds.kernel.h"

SLUICE_BEGIN_CODE

// The facts about a message that a kernel is specialised on. The two word numbers must be
// compile-time constants. The kernel is faster if the flags are too.
typedef struct {
    int first_varying; // The inner digits lie between these two words of their block.
    int last_varying;
    bool continues;
    bool has_tail;
    bool twice;
    bool reversed;
    u32 early_words; // See may_pass().
} Sha256Shape;

// If any word may vary, too little work is fixed to be worth saving.
INLINE bool sha256_knows_word(Sha256Shape shape) {
    return shape.last_varying - shape.first_varying <= 1;
}

// Holds one item for each lane, ready for its inner digits.
typedef struct {
    word state[8];  // The state before the inner digits' block.
    word inner[16]; // The block that takes the inner digits.
    word next[16];  // The block after it.
    word saved[SHA256_SAVED_WORDS];
} Sha256Items;

INLINE void sha256_load_items(CONSTANT PuzzleConstants* job, Sha256Shape shape, u64 first,
                              Sha256Items* items) {
    write_items(job, first, 16, true, items->inner, items->next);
    UNROLL for (int i = 0; i < 8; i++) { items->state[i] = splat(job->midstate[i]); }
    if (job->inner_word >= 16) {
        sha256_compress_compact(items->state, items->inner);
        UNROLL for (int i = 0; i < 16; i++) { items->inner[i] = items->next[i]; }
    }
    if (!sha256_knows_word(shape)) {
        return;
    }

    word state[8];
    word w[16];
    UNROLL for (int i = 0; i < 8; i++) { state[i] = items->state[i]; }
    UNROLL for (int i = 0; i < 16; i++) { w[i] = items->inner[i]; }
    sha256_compress(state, w, shape.first_varying, shape.last_varying,
                    with_fixed_work(plain_adder(), FIXED_SAVE, items->saved));
}

// Writes to `state` the first hash of each lane's item, with the inner digits of step `step`.
INLINE void sha256_hash_step(CONSTANT PuzzleConstants* job, Sha256Shape shape, Adder adder,
                             Sha256Items* items, u32 step, GLOBAL const u32* tail, word* state) {
    const bool word_is_known = sha256_knows_word(shape);
    const int at = word_is_known ? shape.first_varying : (int)(job->inner_word % 16);
    word w[16];
    UNROLL for (int i = 0; i < 16; i++) {
        w[i] = items->inner[i];
        if (i >= shape.first_varying && i <= shape.last_varying) {
            const u32 straddling = i == at + 1 ? job->inner[step][1] : 0;
            w[i] = add(w[i], splat(i == at ? job->inner[step][0] : straddling), adder);
        }
    }
    UNROLL for (int i = 0; i < 8; i++) { state[i] = items->state[i]; }
    sha256_compress(state, w, shape.first_varying, shape.last_varying,
                    word_is_known ? with_fixed_work(adder, FIXED_REUSE, items->saved) : adder);
    if (shape.continues) {
        UNROLL for (int i = 0; i < 16; i++) { w[i] = items->next[i]; }
        sha256_compress_compact(state, w);
    }
    if (shape.has_tail) {
        NO_UNROLL for (u32 block = 0; block < job->tail_blocks; block++) {
            sha256_compress_scheduled(state, tail + ((u64)block * 64), adder);
        }
    }
}

// Reports the lanes that pass, given their first hashes. Lane N has the index at position + N *
// span.
INLINE void sha256_check_digest(CONSTANT PuzzleConstants* job, Sha256Shape shape, Adder adder,
                                const word* first_hash, u32 position, Launch launch,
                                GLOBAL u32* hits) {
    word w[16];
    word state[8];
    UNROLL for (int i = 0; i < 8; i++) { state[i] = first_hash[i]; }
    if (shape.twice) {
        sha256_restart(state, w);
        sha256_compress(state, w, 0, 7, adder);
    }
    if (!may_pass(job, state, 8, shape.early_words)) {
        return;
    }
    if (shape.twice && shape.reversed) {
        // Word 7 is known several rounds early. Recomputing the hash here for the other words lets
        // the compiler drop those rounds above.
        UNROLL for (int i = 0; i < 8; i++) { state[i] = first_hash[i]; }
        sha256_restart(state, w);
        sha256_compress_compact(state, w);
    }
    NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        u32 digest[8];
        UNROLL for (int i = 0; i < 8; i++) { digest[i] = get_lane(state[i], lane); }
        if (sha256_passes(job, digest, shape.reversed)) {
            report_hit(launch, hits, position + ((u32)lane * job->span));
        }
    }
}

INLINE void sha256_search(CONSTANT PuzzleConstants* job, Sha256Shape shape, Adder adder,
                          Launch launch, GLOBAL u32* hits, GLOBAL const u32* tail) {
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        Sha256Items items;
        sha256_load_items(job, shape, launch.first_item + item, &items);
        NO_UNROLL for (u32 step = 0; step < job->span; step++) {
            word state[8];
            sha256_hash_step(job, shape, adder, &items, step, tail, state);
            sha256_check_digest(job, shape, adder, state, (item * job->span) + step, launch, hits);
        }
    }
}

SLUICE_END_CODE
