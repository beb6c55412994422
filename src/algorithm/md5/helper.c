// MD5 (RFC 1321) for <sluice.h>.

static void __sluice_md5_block(u32* state, const u32* block) {
    static const u8 rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    u32 a = state[0], b = state[1], c = state[2], d = state[3];
    for (int t = 0; t < 64; t++) {
        const u32 mixed[4] = {d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d)};
        const int positions[4] = {t, 5 * t + 1, 3 * t + 5, 7 * t};
        const u32 sum = a + __sluice_md5_sines[t] + block[positions[t / 16] % 16] + mixed[t / 16];
        a = d, d = c, c = b, b += rotl32(sum, rotations[t / 16][t % 4]);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

static void __sluice_md5(const u8* message, u32 size, u8* digest) {
    u32 state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    const __sluice_padded_hash hash = {__sluice_md5_block, 64, 16, 0};
    __sluice_hash_padded(hash, state, message, size, digest);
}
