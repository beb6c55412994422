// SHA-512 (FIPS 180-4) for <sluice.h>.

static u64 __sluice_sha512_word(const u32* halves, int i) {
    return (u64)halves[2 * i] << 32 | halves[2 * i + 1];
}

static void __sluice_sha512_block(u32* state, const u32* block) {
    u64 w[80];
    u64 s[8];
    for (int i = 0; i < 8; i++) {
        s[i] = __sluice_sha512_word(state, i);
    }
    for (int t = 0; t < 80; t++) {
        if (t < 16) {
            w[t] = __sluice_sha512_word(block, t);
        } else {
            const u64 x = w[t - 15], y = w[t - 2];
            w[t] = w[t - 16] + (rotr64(x, 1) ^ rotr64(x, 8) ^ (x >> 7)) + w[t - 7] +
                   (rotr64(y, 19) ^ rotr64(y, 61) ^ (y >> 6));
        }
        const u64 a = s[0], e = s[4];
        const u64 first = s[7] + (rotr64(e, 14) ^ rotr64(e, 18) ^ rotr64(e, 41)) +
                          ((e & s[5]) ^ (~e & s[6])) + __sluice_sha512_k[t] + w[t];
        const u64 second = (rotr64(a, 28) ^ rotr64(a, 34) ^ rotr64(a, 39)) +
                           ((a & s[1]) ^ (a & s[2]) ^ (s[1] & s[2]));
        s[7] = s[6], s[6] = s[5], s[5] = e, s[4] = s[3] + first;
        s[3] = s[2], s[2] = s[1], s[1] = a, s[0] = first + second;
    }
    for (int i = 0; i < 8; i++) {
        const u64 sum = s[i] + __sluice_sha512_word(state, i);
        state[2 * i] = sum >> 32, state[2 * i + 1] = sum;
    }
}

static void __sluice_sha512(const u8* message, u32 size, u8* digest) {
    u32 state[16];
    for (int i = 0; i < 16; i++) {
        state[i] = __sluice_sha512_initial[i / 2] >> (i % 2 == 0 ? 32 : 0);
    }
    const __sluice_padded_hash hash = {__sluice_sha512_block, 128, 64, 1};
    __sluice_hash_padded(hash, state, message, size, digest);
}
