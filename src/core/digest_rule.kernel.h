// A Rule as kernels take it. The host and the kernels both compile this file.
#pragma once

#include "core/types.kernel.h"

SLUICE_BEGIN_TYPES

enum { RULE_WORDS = 16 }; // The longest digest has this many words.

// A digest passes when (digest ^ want) & mask is at most limit. The words are big-endian, in the
// order in which the digest is printed.
typedef struct {
    u32 want[RULE_WORDS];
    u32 mask[RULE_WORDS];
    u32 limit[RULE_WORDS];
} DigestRule;

SLUICE_END_TYPES
