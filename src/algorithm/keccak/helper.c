// Keccak-256 and SHA3-256 for <sluice.h>. They differ only in the first byte of their padding.

enum { __sluice_keccak_rate = 136 };

// Lane (x, y) is a[x + 5 * y].
static void __sluice_keccak_round(u64* a, u64 round_constant) {
    u64 columns[5];
    for (int x = 0; x < 5; x++) {
        columns[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    }
    for (int i = 0; i < 25; i++) {
        a[i] = a[i] ^ columns[(i + 4) % 5] ^ rotl64(columns[(i + 1) % 5], 1);
    }
    // The steps rho and pi follow one cycle through all the lanes but the first.
    u64 moved[25] = {a[0]};
    for (int t = 0, x = 1, y = 0; t < 24; t++) {
        const int next_y = (2 * x + 3 * y) % 5;
        moved[y + 5 * next_y] = rotl64(a[x + 5 * y], (t + 1) * (t + 2) / 2);
        x = y, y = next_y;
    }
    for (int i = 0; i < 25; i++) {
        const u64* row = moved + i / 5 * 5;
        a[i] = moved[i] ^ (~row[(i + 1) % 5] & row[(i + 2) % 5]);
    }
    a[0] ^= round_constant;
}

// Absorbs the block of the padded message that starts at byte `start`.
static void __sluice_keccak_absorb(u64* state, const u8* message, u32 size, u8 padding, u64 start) {
    for (u32 lane = 0; lane < __sluice_keccak_rate / 8; lane++) {
        u64 word = 0;
        for (u64 at = start + 8 * lane, shift = 0; shift < 64; at++, shift += 8) {
            word |= (u64)(at < size ? message[at] : (at == size ? padding : 0)) << shift;
        }
        state[lane] ^= word;
    }
    if (start + __sluice_keccak_rate > size) {
        state[__sluice_keccak_rate / 8 - 1] ^= 1UL << 63;
    }
    for (int round = 0; round < 24; round++) {
        __sluice_keccak_round(state, __sluice_keccak_round_constants[round]);
    }
}

static void __sluice_sponge(const u8* message, u32 size, u8 padding, u8* digest) {
    u64 state[25] = {0};
    const u64 last_start = size - size % __sluice_keccak_rate;
    for (u64 start = 0; start < last_start; start += __sluice_keccak_rate) {
        __sluice_keccak_absorb(state, message, size, padding, start);
    }
    __sluice_keccak_absorb(state, message, size, padding, last_start);
    for (int i = 0; i < 32; i++) {
        digest[i] = state[i / 8] >> (8 * (i % 8));
    }
}

static void __sluice_keccak256(const u8* message, u32 size, u8* digest) {
    __sluice_sponge(message, size, 0x01, digest);
}

static void __sluice_sha3_256(const u8* message, u32 size, u8* digest) {
    __sluice_sponge(message, size, 0x06, digest);
}
