// Tests a final SHA-256 state against the whole rule, in the kernel dialect.
#pragma once

#include "family/puzzle/message.kernel.h"
#include "kernel/dialect.kernel.h"

SLUICE_BEGIN_CODE

INLINE bool sha256_passes(CONSTANT PuzzleConstants* job, const u32* state, bool reversed) {
    u32 printed[8];
    UNROLL for (int i = 0; i < 8; i++) {
        printed[i] = reversed ? swap_bytes(state[7 - i]) : state[i];
    }
    return rule_passes(&job->rule, printed, 8);
}

SLUICE_END_CODE
