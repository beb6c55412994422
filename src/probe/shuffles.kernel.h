// The logic that the probe of shuffles may do between them, in the kernel dialect with one lane.
#pragma once

#include "kernel/dialect.kernel.h"
#include "probe/constants.kernel.h"

SLUICE_BEGIN_CODE

// Does the logic before shuffle n, which passes on chain n % PROBE_CHAINS.
INLINE void probe_logic_before_shuffle(u32* x, u32 n) {
    UNROLL for (u32 k = 0; k < (PROBE_LOGIC_STEP + (n % 2)) / 2; k++) {
        const u32 i = (n + 4 + k) % PROBE_CHAINS;
        const word mixed =
            xor3(splat(x[i]), splat(x[(i + 5) % PROBE_CHAINS]), splat(x[(i + 7) % PROBE_CHAINS]));
        x[i] = get_lane(mixed, 0);
    }
}

SLUICE_END_CODE
