// The words of a hash that uses compression_search.kernel.h, in the kernel dialect. That file lists
// the macros that must be defined before this one is included.
#pragma once

#include "kernel/dialect.kernel.h"
#include "kernel/wide.kernel.h"

SLUICE_BEGIN_CODE

// The host gives every value as 32-bit words, of which HASH_PARTS make up one word of the hash.
enum {
    HASH_PARTS = HASH_WORD_BITS / 32,
    HASH_BLOCK_WORDS = 16,
    HASH_BLOCK_PARTS = 16 * HASH_PARTS
};

#if HASH_WORD_BITS == 64
typedef wide HashWord;
typedef u64 HashLane;
enum { HASH_LANES = WIDE_LANES };
INLINE HashWord splat_hash_word(HashLane value) { return splat_wide(value); }
INLINE HashLane get_hash_lane(HashWord from, int lane) { return get_wide_lane(from, lane); }
INLINE void set_hash_lane(HashWord* in, int lane, HashLane value) {
    set_wide_lane(in, lane, value);
}
INLINE bool any_hash_lane_zero(HashWord x) { return any_wide_zero(x); }
#else
typedef word HashWord;
typedef u32 HashLane;
enum { HASH_LANES = LANES };
INLINE HashWord splat_hash_word(HashLane value) { return splat(value); }
INLINE HashLane get_hash_lane(HashWord from, int lane) { return get_lane(from, lane); }
INLINE void set_hash_lane(HashWord* in, int lane, HashLane value) { set_lane(in, lane, value); }
INLINE bool any_hash_lane_zero(HashWord x) { return any_zero(x); }
#endif

// Returns the position of part `number` in its word, in bits.
INLINE int shift_of_part(int number) { return 32 * ((number + HASH_IS_BIG_ENDIAN) % HASH_PARTS); }

INLINE HashLane placed_part(u32 part, int number) {
    return (HashLane)part << shift_of_part(number);
}

// Returns a lane's part `number` of an array of words.
INLINE u32 part_of(const HashWord* words, int number, int lane) {
    return (u32)(get_hash_lane(words[number / HASH_PARTS], lane) >> shift_of_part(number));
}

INLINE u32 part_number(int word_number, int part) {
    return (u32)((word_number * HASH_PARTS) + part);
}

// Gives word `i` of an array of parts. It is a macro because OpenCL 1.2 has a type of pointer for
// each kind of memory.
#define JOINED_PARTS(parts, i)                                                                     \
    (placed_part((parts)[part_number(i, 0)], 0) |                                                  \
     placed_part((parts)[part_number(i, HASH_PARTS - 1)], 1))

SLUICE_END_CODE
