// Tests one address against the whole rule, in the kernel dialect with one lane.
#pragma once

#include "algorithm/create2/constants.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/keccak_rounds.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

enum { ADDRESS_WORDS = ADDRESS_BYTES / 4, ADDRESS_DIGITS = 2 * ADDRESS_BYTES };

// Here and below, an address is five big-endian words.
INLINE u32 address_digit(const u32* address, int i) {
    return (address[i / 8] >> (28 - (4 * (i % 8)))) & 15U;
}

INLINE bool has_enough_zeros(CONSTANT AddressTest* test, const u32* address) {
    u32 digits = 0;
    u32 bytes = 0;
    u32 leading_bytes = 0;
    UNROLL for (int i = 0; i < ADDRESS_BYTES; i++) {
        const u32 earlier_bytes = (u32)i;
        const u32 zeros = (address_digit(address, 2 * i) == 0 ? 1U : 0U) +
                          (address_digit(address, (2 * i) + 1) == 0 ? 1U : 0U);
        digits += zeros;
        bytes += zeros / 2;
        leading_bytes += bytes > earlier_bytes ? 1U : 0U;
    }
    return digits >= test->zero_digits && bytes >= test->zero_bytes &&
           (leading_bytes >= test->either_leading_bytes || bytes >= test->either_zero_bytes);
}

// The case of each letter comes from the hash of the address's digits, as text in lower case.
INLINE bool has_letter_case(CONSTANT AddressTest* test, const u32* address) {
    u32 words[ADDRESS_DIGITS / 4] = {0};
    UNROLL for (int i = 0; i < ADDRESS_DIGITS; i++) {
        const u32 digit = address_digit(address, i);
        words[i / 4] |= (digit < 10 ? '0' + digit : 'a' + digit - 10) << (8 * (i % 4));
    }
    keccak_words(words, ADDRESS_DIGITS / 4, 8);
    return rule_passes_bytes(&test->letter_case, words);
}

// `digest` holds the last hash as eight little-endian words.
INLINE bool address_passes(CONSTANT AddressTest* test, const u32* digest) {
    u32 address[ADDRESS_WORDS];
    UNROLL for (int i = 0; i < ADDRESS_WORDS; i++) {
        address[i] = swap_bytes(digest[(ADDRESS_OFFSET / 4) + i]);
    }
    return rule_passes(&test->pattern, address, ADDRESS_WORDS) &&
           rule_passes(&test->limit, address, ADDRESS_WORDS) && has_enough_zeros(test, address) &&
           (test->has_letter_case == 0 || has_letter_case(test, address));
}

// Returns the last lane of a salt, which holds the index with its highest byte first.
INLINE u64 index_lane(u64 index) {
    return ((u64)swap_bytes((u32)index) << 32) | swap_bytes((u32)(index >> 32));
}

SLUICE_END_CODE
