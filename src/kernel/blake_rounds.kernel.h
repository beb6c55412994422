// What the hashes of the BLAKE family share, in the kernel dialect.
#pragma once

#include "kernel/dialect.kernel.h"

SLUICE_BEGIN_CODE

// BLAKE-512 and BLAKE2b take this initial state from SHA-512.
TABLE u64 sha512_initial[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                               0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                               0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// Each entry is one round's order of the message words, as hex digits from left to right.
TABLE u64 blake_orders[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
                              0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                              0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
                              0xa2847615fb9e3cd0};

// Returns which word of the block is input i of a round.
INLINE int blake_sigma(int round, int i) {
    return (int)((blake_orders[round % 10] >> (60 - (4 * i))) % 16);
}

// A round applies the function G eight times, to the columns and then the diagonals of a square of
// sixteen words. Returns the word that application `g` takes from a row.
INLINE int blake_position(int g, int row) { return (4 * row) + ((g + (g / 4 * row)) % 4); }

SLUICE_END_CODE
