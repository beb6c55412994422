// A search for the key of the ChaCha20 block in RFC 8439, section 2.3.2. The index is the key's
// first two words:
//
//   sluice bench --file benchmarks/chacha20.c --expect 0x0706050403020100

static void quarter_round(u32* a, u32* b, u32* c, u32* d) {
    *d = rotl32(*d ^ (*a += *b), 16);
    *b = rotl32(*b ^ (*c += *d), 12);
    *d = rotl32(*d ^ (*a += *b), 8);
    *b = rotl32(*b ^ (*c += *d), 7);
}

bool test(u64 index) {
    u32 rows[4][4] = {{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574},
                      {index, index >> 32, 0x0b0a0908, 0x0f0e0d0c},
                      {0x13121110, 0x17161514, 0x1b1a1918, 0x1f1e1d1c},
                      {1, 0x09000000, 0x4a000000, 0}};
    for (int round = 0; round < 20; round++) {
        const int slant = round % 2; // Even rounds mix the columns, and odd rounds the diagonals.
        for (int i = 0; i < 4; i++) {
            quarter_round(&rows[0][i], &rows[1][(i + slant) % 4], &rows[2][(i + 2 * slant) % 4],
                          &rows[3][(i + 3 * slant) % 4]);
        }
    }
    return rows[0][0] + 0x61707865 == 0xe4e7f110 && rows[0][1] + 0x3320646e == 0x15593bd1;
}
