// A search for the key of a test vector of XTEA. The index is the key's first 64 bits:
//
//   sluice bench --file benchmarks/xtea.c --expect 0x0001020304050607

bool test(u64 index) {
    const u32 key[4] = {index >> 32, index, 0x08090a0b, 0x0c0d0e0f};
    u32 left = 0x41424344, right = 0x45464748, sum = 0;
    for (int cycle = 0; cycle < 32; cycle++) {
        left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum % 4]);
        sum += 0x9e3779b9;
        right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[(sum >> 11) % 4]);
    }
    return left == 0x497df3d0 && right == 0x72612cb5;
}
