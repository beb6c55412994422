// The first and last steps of an Ethash hash, in the kernel dialect with one lane.
#pragma once

#include "family/dag/items.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

// A hash keeps 16 words of seed, followed by 8 words of compressed mix.
enum { ETHASH_WORDS = 24, ETHASH_ACCESSES = 64 };

INLINE void ethash_seed(CONSTANT DagConstants* job, u64 nonce, u32* words) {
    UNROLL for (int i = 0; i < 8; i++) { words[i] = job->header[i]; }
    words[8] = (u32)nonce;
    words[9] = (u32)(nonce >> 32);
    keccak_words(words, 10, 16);
}

INLINE void ethash_finish(CONSTANT DagConstants* job, u32* words, Launch launch, GLOBAL u32* hits,
                          u32 item) {
    keccak_words(words, ETHASH_WORDS, 8);
    if (rule_passes_bytes(&job->rule, words)) {
        report_hit(launch, hits, item);
    }
}

SLUICE_END_CODE
