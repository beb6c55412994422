// BLAKE3 for <sluice.h>.

enum { __sluice_chunk_start = 1, __sluice_chunk_end = 2, __sluice_parent = 4, __sluice_root = 8 };

// Compresses the block `m`, which it overwrites, into the chaining value.
static void __sluice_blake3_compress(u32* value, u32* m, u32 chunk, u32 length, u32 flags) {
    static const u8 permutation[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    u32 v[16] = {[12] = chunk, 0, length, flags};
    memcpy(v, value, 32);
    memcpy(v + 8, __sluice_sha256_initial, 16);
    for (int round = 0; round < 7; round++) {
        u32 permuted[16];
        for (int step = 0; step < 16; step++) {
            const int a = step / 2 % 4, slant = step / 8;
            const int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4,
                      d = 12 + (a + 3 * slant) % 4;
            v[a] += v[b] + m[step];
            v[d] = rotr32(v[d] ^ v[a], step % 2 == 0 ? 16 : 8);
            v[c] += v[d];
            v[b] = rotr32(v[b] ^ v[c], step % 2 == 0 ? 12 : 7);
            permuted[step] = m[permutation[step]];
        }
        memcpy(m, permuted, sizeof permuted);
    }
    for (int i = 0; i < 8; i++) {
        value[i] = v[i] ^ v[8 + i];
    }
}

// Compresses the block of the message that starts at byte `start`. It may start or end a chunk.
static void __sluice_blake3_block(u32* value, const u8* message, u32 size, u64 start, u32 flags) {
    u32 m[16] = {0};
    for (u32 i = 0; i < 64; i++) {
        m[i / 4] |= (u32)(start + i < size ? message[start + i] : 0) << (8 * (i % 4));
    }
    if (start % 1024 == 0) {
        memcpy(value, __sluice_sha256_initial, 32);
        flags |= __sluice_chunk_start;
    }
    __sluice_blake3_compress(value, m, start / 1024, size - start < 64 ? size - start : 64, flags);
}

// Replaces the chaining value of a right child by that of its parent.
static void __sluice_blake3_parent(const u32* left, u32* value, u32 flags) {
    u32 m[16];
    memcpy(m, left, 32);
    memcpy(m + 8, value, 32);
    memcpy(value, __sluice_sha256_initial, 32);
    __sluice_blake3_compress(value, m, 0, 64, __sluice_parent | flags);
}

static void __sluice_blake3(const u8* message, u32 size, u8* digest) {
    u32 waiting[22][8] = {0}; // The left children whose parents are not known yet.
    u32 depth = 0;
    u32 value[8] = {0};
    const u64 last_start = size == 0 ? 0 : (size - 1) / 64 * 64;
    for (u64 start = 0; start < last_start; start += 64) {
        const _Bool ends_chunk = size > 1024 && start % 1024 == 960;
        __sluice_blake3_block(value, message, size, start, ends_chunk ? __sluice_chunk_end : 0);
        if (ends_chunk) {
            for (u64 chunks = start / 1024 + 1; chunks % 2 == 0; chunks /= 2) {
                __sluice_blake3_parent(waiting[--depth], value, 0);
            }
            memcpy(waiting[depth++], value, sizeof value);
        }
    }
    __sluice_blake3_block(value, message, size, last_start,
                          __sluice_chunk_end | (size > 1024 ? 0 : __sluice_root));
    while (size > 1024 && depth-- > 0) {
        __sluice_blake3_parent(waiting[depth], value, depth == 0 ? __sluice_root : 0);
    }
    memcpy(digest, value, sizeof value);
}
