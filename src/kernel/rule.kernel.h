// Tests a digest against a rule, in the kernel dialect.
#pragma once

#include "core/digest_rule.kernel.h"
#include "kernel/dialect.kernel.h"

SLUICE_BEGIN_CODE

INLINE u32 swap_bytes(u32 x) {
    return (x >> 24) | ((x >> 8) & 0xff00U) | ((x << 8) & 0xff0000U) | (x << 24);
}

// `printed` holds the digest as big-endian words, in the order in which it is printed. Their number
// is a compile-time constant.
INLINE bool rule_passes(CONSTANT DigestRule* rule, const u32* printed, int words) {
    bool passes = true;
    UNROLL for (int i = words - 1; i >= 0; i--) {
        const u32 value = (printed[i] ^ rule->want[i]) & rule->mask[i];
        passes = value == rule->limit[i] ? passes : value < rule->limit[i];
    }
    return passes;
}

// Tests a digest that is stored as eight little-endian words and printed first byte first.
INLINE bool rule_passes_bytes(CONSTANT DigestRule* rule, const u32* digest) {
    u32 printed[8];
    UNROLL for (int i = 0; i < 8; i++) { printed[i] = swap_bytes(digest[i]); }
    return rule_passes(rule, printed, 8);
}

SLUICE_END_CODE
