// The padding of MD5, SHA-1 and SHA-2 for <sluice.h>. Each hash's helper.c is translated along with
// the user's file, so with a constant size, whatever depends only on the padding is computed once.

// A hash with 64-bit words keeps each of them as two 32-bit words, the upper one first.
typedef struct {
    void (*compress)(u32* state, const u32* block);
    u32 block_bytes;
    u32 digest_bytes;
    _Bool is_big_endian;
} __sluice_padded_hash;

// Returns the position of byte `at` within its word, in bits.
static u32 __sluice_shift_of(__sluice_padded_hash hash, u32 at) {
    return 8 * (hash.is_big_endian ? 3 - at % 4 : at % 4);
}

// Compresses the block of the padded message that starts at byte `start`.
static void __sluice_absorb_padded(__sluice_padded_hash hash, u32* state, const u8* message,
                                   u32 size, u64 start) {
    u32 block[32] = {0};
    for (u32 i = 0; i < hash.block_bytes; i++) {
        const u32 byte = start + i < size ? message[start + i] : (start + i == size ? 0x80 : 0);
        block[i / 4] |= byte << __sluice_shift_of(hash, i);
    }
    if (start + hash.block_bytes / 8 * 7 > size) {
        block[hash.block_bytes / 4 - 1 - hash.is_big_endian] = size >> 29;
        block[hash.block_bytes / 4 - 2 + hash.is_big_endian] = size << 3;
    }
    hash.compress(state, block);
}

// The last blocks stand outside the loop, because a loop of several blocks is too long to unroll.
static void __sluice_hash_padded(__sluice_padded_hash hash, u32* state, const u8* message, u32 size,
                                 u8* digest) {
    const u64 last_start = size - size % hash.block_bytes;
    for (u64 start = 0; start < last_start; start += hash.block_bytes) {
        __sluice_absorb_padded(hash, state, message, size, start);
    }
    __sluice_absorb_padded(hash, state, message, size, last_start);
    if (size % hash.block_bytes >= hash.block_bytes / 8 * 7) {
        __sluice_absorb_padded(hash, state, message, size, last_start + hash.block_bytes);
    }
    for (u32 i = 0; i < hash.digest_bytes; i++) {
        digest[i] = state[i / 4] >> __sluice_shift_of(hash, i);
    }
}
