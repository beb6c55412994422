// Speck64/96 in a search, a count and a histogram, to show what counting costs:
//
//   sluice bench --file benchmarks/speck_counts.c --expect 0x0b0a090803020100
//   sluice bench --file benchmarks/speck_counts.c --count-hits -D HALF_PASS
//   sluice bench --file benchmarks/speck_counts.c --histogram 256
#include <sluice.h>

// The index is the key's lowest 64 bits. The rest of it, and the plaintext, are from the designers'
// test vector.
static u64 ciphertext(u64 index) {
    u32 x = 0x74614620, y = 0x736e6165;
    u32 key = index, schedule[2] = {index >> 32, 0x13121110};
    for (u32 round = 0; round < 26; round++) {
        x = (rotr32(x, 8) + y) ^ key;
        y = rotl32(y, 3) ^ x;
        schedule[round % 2] = (rotr32(schedule[round % 2], 8) + key) ^ round;
        key = rotl32(key, 3) ^ schedule[round % 2];
    }
    return (u64)x << 32 | y;
}

bool test(u64 index) {
#ifdef HALF_PASS
    return ciphertext(index) & 1;
#else
    return ciphertext(index) == 0x9f7952ec4175946c;
#endif
}

void observe(u64 index) { tally(ciphertext(index) & 255); }
