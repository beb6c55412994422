// The steps of computing a DAG item that the CPU and the GPUs share.
#pragma once

#include "family/dag/constants.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/keccak_rounds.kernel.h"

SLUICE_BEGIN_CODE

INLINE u32 fnv1(u32 a, u32 b) { return (a * 0x01000193U) ^ b; }

// Returns the word of a mix hash that stands for four words of the mix.
INLINE u32 compress_mix(u32 a, u32 b, u32 c, u32 d) { return fnv1(fnv1(fnv1(a, b), c), d); }

// Returns x modulo the divisor. The estimated quotient is too small by at most one, so one
// correction is enough.
INLINE u32 remainder_by(u32 x, Divisor divisor) {
    const u32 rest = x + (multiply_high(x, divisor.reciprocal) * divisor.negated);
    return min_u32(rest, rest + divisor.negated);
}

// Returns the number of the DAG item that is stored at `element` in the part being built.
INLINE u32 dag_item_at(CONSTANT BuildConstants* build, u32 element) {
    const u32 page = (element / build->items_in_page * build->parts) + build->part;
    return (page * build->items_in_page) + (element % build->items_in_page);
}

// Writes the sixteen words that item `index` starts from.
INLINE void dag_start_item(Divisor cache_items, GLOBAL const u32* cache, u32 index, u32* words) {
    GLOBAL const u32* first = cache + ((u64)remainder_by(index, cache_items) * 16);
    UNROLL for (int i = 0; i < 16; i++) { words[i] = first[i]; }
    words[0] ^= index;
    keccak_words(words, 16, 16);
}

SLUICE_END_CODE
