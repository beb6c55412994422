// SHA-256 (FIPS 180-4) and SHA-256d for <sluice.h>.

static void __sluice_sha256_block(u32* state, const u32* block) {
    u32 w[64];
    u32 s[8];
    memcpy(w, block, 64);
    memcpy(s, state, sizeof s);
    for (int t = 16; t < 64; t++) {
        const u32 x = w[t - 15], y = w[t - 2];
        w[t] = w[t - 16] + (rotr32(x, 7) ^ rotr32(x, 18) ^ (x >> 3)) + w[t - 7] +
               (rotr32(y, 17) ^ rotr32(y, 19) ^ (y >> 10));
    }
    for (int t = 0; t < 64; t++) {
        const u32 a = s[0], e = s[4];
        const u32 first = s[7] + (rotr32(e, 6) ^ rotr32(e, 11) ^ rotr32(e, 25)) +
                          ((e & s[5]) ^ (~e & s[6])) + __sluice_sha256_k[t] + w[t];
        const u32 second = (rotr32(a, 2) ^ rotr32(a, 13) ^ rotr32(a, 22)) +
                           ((a & s[1]) ^ (a & s[2]) ^ (s[1] & s[2]));
        s[7] = s[6], s[6] = s[5], s[5] = e, s[4] = s[3] + first;
        s[3] = s[2], s[2] = s[1], s[1] = a, s[0] = first + second;
    }
    for (int i = 0; i < 8; i++) {
        state[i] += s[i];
    }
}

static void __sluice_sha256(const u8* message, u32 size, u8* digest) {
    u32 state[8];
    memcpy(state, __sluice_sha256_initial, sizeof state);
    const __sluice_padded_hash hash = {__sluice_sha256_block, 64, 32, 1};
    __sluice_hash_padded(hash, state, message, size, digest);
}

static void __sluice_sha256d(const u8* message, u32 size, u8* digest) {
    u8 first[32];
    __sluice_sha256(message, size, first);
    __sluice_sha256(first, sizeof first, digest);
}
