// BLAKE2b-256 (RFC 7693) for <sluice.h>.

// Compresses the block of the message that starts at byte `start`.
static void __sluice_blake2b_block(u64* state, const u8* message, u32 size, u64 start,
                                   _Bool is_last) {
    u64 m[16] = {0};
    for (u32 i = 0; i < 128; i++) {
        m[i / 8] |= (u64)(start + i < size ? message[start + i] : 0) << (8 * (i % 8));
    }
    u64 v[16];
    memcpy(v, state, 64);
    memcpy(v + 8, __sluice_sha512_initial, 64);
    v[12] ^= is_last ? size : start + 128;
    v[14] ^= is_last ? ~0UL : 0;
    for (int step = 0; step < 12 * 16; step++) {
        const int a = step / 2 % 4, slant = step / 8 % 2;
        const int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4,
                  d = 12 + (a + 3 * slant) % 4;
        v[a] += v[b] + m[__sluice_blake_orders[step / 16 % 10] >> (60 - 4 * (step % 16)) & 15];
        v[d] = rotr64(v[d] ^ v[a], step % 2 == 0 ? 32 : 16);
        v[c] += v[d];
        v[b] = rotr64(v[b] ^ v[c], step % 2 == 0 ? 24 : 63);
    }
    for (int i = 0; i < 8; i++) {
        state[i] ^= v[i] ^ v[8 + i];
    }
}

static void __sluice_blake2b_256(const u8* message, u32 size, u8* digest) {
    u64 state[8];
    memcpy(state, __sluice_sha512_initial, sizeof state);
    state[0] ^= 0x01010020;
    const u64 last_start = size == 0 ? 0 : (size - 1) / 128 * 128;
    for (u64 start = 0; start < last_start; start += 128) {
        __sluice_blake2b_block(state, message, size, start, 0);
    }
    __sluice_blake2b_block(state, message, size, last_start, 1);
    memcpy(digest, state, 32);
}
