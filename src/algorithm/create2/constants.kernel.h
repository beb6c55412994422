// What the host tells the kernel that searches for a salt. The host and the kernels both compile
// this file.
//
// An address takes up to three hashes of one block each: CreateX's guard of the salt, the hash of
// CREATE2, and that of CREATE if CREATE2 has only deployed a proxy. Each takes the one before.
#pragma once

#include "core/digest_rule.kernel.h"
#include "core/types.kernel.h"

SLUICE_BEGIN_TYPES

enum { GUARD_HASH, CREATE2_HASH, CREATE_HASH, SALT_HASHES };

enum {
    SALT_BLOCK_LANES = 17,
    SALT_OFFSET = 21,    // Where the salt lies in the message of CREATE2.
    PROXY_OFFSET = 2,    // Where the proxy's address lies in the message of CREATE.
    ADDRESS_OFFSET = 12, // Where an address lies in a digest.
    ADDRESS_BYTES = 20,
    SALT_SLICED_SPAN = 256, // In the sliced kernel, a step is the index's lowest byte.
};

// See AddressRule.
typedef struct {
    DigestRule pattern;
    DigestRule limit;
    DigestRule letter_case;
    u32 has_letter_case;
    u32 zero_bytes;
    u32 zero_digits;
    u32 either_leading_bytes;
    u32 either_zero_bytes;
} AddressTest;

typedef struct {
    // Each hash's padded block, with zeros for the index and for what the hash before gives it.
    u64 blocks[SALT_HASHES][SALT_BLOCK_LANES];
    // The early test. An address can pass only if the digest's lanes equal early_want under
    // early_mask, and if it has this many zero bytes, and test.zero_digits zero digits.
    u64 early_want[4];
    u64 early_mask[4];
    u32 early_zero_bytes;

    u32 guard_lanes; // The length of the guard's message, which ends in the salt. It is 0 for none.
    u32 has_proxy;
    AddressTest test;
} SaltConstants;

SLUICE_END_TYPES
