// A search for the 8-byte message "abcdefgh" from the start of its SHA-256 digest. The index is the
// message, read as a big-endian number:
//
//   sluice bench --file benchmarks/sha256.c --expect 0x6162636465666768

static const u32 initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                               0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static const u32 round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

bool test(u64 index) {
    u32 words[64] = {index >> 32, index, 0x80000000};
    words[15] = 64;
    for (int t = 16; t < 64; t++) {
        const u32 early = words[t - 15], late = words[t - 2];
        words[t] = words[t - 16] + (rotr32(early, 7) ^ rotr32(early, 18) ^ early >> 3) +
                   words[t - 7] + (rotr32(late, 17) ^ rotr32(late, 19) ^ late >> 10);
    }
    u32 state[8];
    for (int i = 0; i < 8; i++) {
        state[i] = initial[i];
    }
    for (int t = 0; t < 64; t++) {
        const u32 a = state[0], e = state[4];
        const u32 choice = (e & state[5]) ^ (~e & state[6]);
        const u32 majority = (a & state[1]) ^ (a & state[2]) ^ (state[1] & state[2]);
        const u32 sum = state[7] + (rotr32(e, 6) ^ rotr32(e, 11) ^ rotr32(e, 25)) + choice +
                        round_constants[t] + words[t];
        for (int i = 7; i > 0; i--) {
            state[i] = state[i - 1];
        }
        state[4] += sum;
        state[0] = sum + (rotr32(a, 2) ^ rotr32(a, 13) ^ rotr32(a, 22)) + majority;
    }
    return state[0] + initial[0] == 0x9c56cc51 && state[1] + initial[1] == 0xb374c3ba;
}
