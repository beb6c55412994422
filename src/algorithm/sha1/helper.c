// SHA-1 (FIPS 180-4) for <sluice.h>.

static void __sluice_sha1_block(u32* state, const u32* block) {
    static const u32 k[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    u32 w[80];
    u32 a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (int t = 0; t < 80; t++) {
        w[t] = t < 16 ? block[t] : rotl32(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
        const u32 mixed =
            t < 20 ? d ^ (b & (c ^ d)) : (t / 20 == 2 ? (b & c) | (d & (b | c)) : b ^ c ^ d);
        const u32 next = rotl32(a, 5) + mixed + e + k[t / 20] + w[t];
        e = d, d = c, c = rotl32(b, 30), b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

static void __sluice_sha1(const u8* message, u32 size, u8* digest) {
    u32 state[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    const __sluice_padded_hash hash = {__sluice_sha1_block, 64, 20, 1};
    __sluice_hash_padded(hash, state, message, size, digest);
}
