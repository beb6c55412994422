// What the host tells the SHA-256 kernels. The host and the kernels both compile this file.
//
// The nonce is a numeral. Its few lowest digits, the inner ones, run through an item's `span`
// values in the kernel's hot loop, from a table. The others are written once for each item.
#pragma once

#include "core/digest_rule.h"

enum { SHA256_MAX_SPAN = 256 };

typedef struct {
    u32 midstate[8]; // The state after the blocks that lie wholly before the nonce.
    u32 message[32]; // The next two blocks, with zeros in the nonce's place.

    DigestRule rule;
    // Bits of the digest's leading state word that must equal lead_want for that to be possible.
    u32 lead_want;
    u32 lead_mask;

    u32 base;
    u32 outer_digits;
    u32 outer_position; // Byte of `message` that takes the lowest outer digit.
    u32 outer_step;     // From there to the next digit: 1, or -1 wrapped.
    u32 span;
    u32 inner_word; // Word of `message` that holds the first inner byte.

    u32 nonce_blocks; // Blocks of `message` that hold part of the nonce: 1 or 2.
    u32 tail_blocks;  // Blocks after those; the kernel's buffer has their schedules.
    u32 twice;        // Whether the digest is hashed again.
    u32 reversed;     // Whether the digest is printed last byte first.
    u32 one;          // A 1 that is hidden from the compiler: see add_on_multiplier.

    u32 inner[SHA256_MAX_SPAN][2]; // Inner digits, placed for inner_word and the word after it.
    u8 alphabet[256];
} Sha256Constants;
