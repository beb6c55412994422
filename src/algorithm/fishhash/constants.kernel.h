// What the host tells FishHash's kernels. The host and the kernels both compile this file.
#pragma once

#include "core/types.kernel.h"
#include "family/dag/constants.kernel.h"

SLUICE_BEGIN_TYPES

enum {
    FISHHASH_HEADER_BYTES = 180,
    FISHHASH_STEPS = 32, // Each step reads three pages.
    // A hash keeps 16 words of seed, followed by 8 words of compressed mix.
    FISHHASH_WORDS = 24
};

typedef struct {
    u32 chaining_value[8]; // BLAKE3's state after the header's first two blocks.
    u32 last_words[11];    // The rest of the header, up to the nonce.
} FishhashHeader;

typedef struct {
    DagConstants dag;
    FishhashHeader header;
} FishhashConstants;

SLUICE_END_TYPES
