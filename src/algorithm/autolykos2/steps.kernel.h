// The steps of Autolykos2 that the CPU and the GPUs share, in the kernel dialect. The algorithm's
// numbers are big-endian, and BLAKE2b's words are little-endian.
#pragma once

#include "algorithm/autolykos2/constants.kernel.h"
#include "family/dag/items.kernel.h"
#include "kernel/blake2b_rounds.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/rule.kernel.h"

SLUICE_BEGIN_CODE

INLINE u64 autolykos_swap(u64 x) {
    return join_halves(swap_bytes((u32)(x >> 32)), swap_bytes((u32)x));
}

INLINE void autolykos_start(wide* state) {
    UNROLL for (int i = 0; i < 8; i++) { state[i] = splat_wide(sha512_initial[i]); }
    state[0] ^= 0x01010020U; // There is no key and no tree, and the digest has 32 bytes.
}

// Writes the state after hashing a message of one block, which has zeros after its `bytes`.
INLINE void autolykos_hash(const wide* block, u32 bytes, wide* state) {
    autolykos_start(state);
    blake2b_compress(state, block, bytes, 1, plain_adder());
}

// Computes the element at each lane's index, and writes the state whose digest it is.
INLINE void autolykos_hash_element(wide index, u32 height, Adder adder, wide* state) {
    wide first = index;
    NO_UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
        set_wide_lane(&first, lane,
                      autolykos_swap(join_halves(height, (u32)get_wide_lane(index, lane))));
    }
    autolykos_start(state);
    NO_UNROLL for (u32 number = 0; number < AUTOLYKOS_ELEMENT_BLOCKS; number++) {
        // After the index and the height come the numbers from 0 to 1023. The last block has one.
        const bool is_last = number == AUTOLYKOS_ELEMENT_BLOCKS - 1;
        wide block[16];
        UNROLL for (u32 i = 0; i < 16; i++) {
            const u32 value = is_last && i > 0 ? 0 : (16 * number) + i - 1;
            block[i] = splat_wide(join_halves(0, (value << 24) | (value >> 8 << 16)));
        }
        block[0] = number == 0 ? first : block[0];
        blake2b_compress(state, block, is_last ? 8200 : 128 * (number + 1), is_last ? 1 : 0, adder);
    }
}

// Writes a lane's digest as eight big-endian words.
INLINE void autolykos_digest_of(const wide* state, int lane, u32* digest) {
    UNROLL for (int i = 0; i < 8; i++) {
        digest[i] = swap_bytes((u32)(get_wide_lane(state[i / 2], lane) >> (32 * (i % 2))));
    }
}

// Writes a lane's digest as an element of the table, which drops its first byte.
INLINE void autolykos_element_of(const wide* state, int lane, u32* element) {
    u32 digest[8];
    autolykos_digest_of(state, lane, digest);
    UNROLL for (int i = 0; i < 8; i++) { element[i] = digest[7 - i]; }
    element[7] &= 0xffffffU;
}

// Writes a lane's first four words of a block: a number of eight words, highest byte first.
INLINE void autolykos_place_number(const u32* number, int lane, wide* block) {
    UNROLL for (int i = 0; i < 4; i++) {
        set_wide_lane(&block[i], lane,
                      autolykos_swap(join_halves(number[6 - (2 * i)], number[7 - (2 * i)])));
    }
}

// Writes the five words of the message and the nonce, where lane 0 has the nonce `first`.
INLINE void autolykos_input(CONSTANT AutolykosConstants* job, u64 first, wide* input) {
    UNROLL for (u64 i = 0; i < 5; i++) {
        input[i] =
            splat_wide(i < 4 ? join_halves(job->message[2 * i], job->message[(2 * i) + 1]) : 0);
    }
    NO_UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
        set_wide_lane(&input[4], lane, autolykos_swap(first + (u64)lane));
    }
}

// Returns the index of each lane's first element.
INLINE wide autolykos_first_index(CONSTANT AutolykosConstants* job, const wide* input) {
    wide block[16];
    wide state[8];
    UNROLL for (int i = 0; i < 16; i++) { block[i] = i < 5 ? input[i] : splat_wide(0); }
    autolykos_hash(block, 40, state);
    const u32 elements = 0U - job->elements.negated;
    NO_UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
        set_wide_lane(&state[3], lane, autolykos_swap(get_wide_lane(state[3], lane)) % elements);
    }
    return state[3];
}

// Hashes the 31 bytes of the first element, which autolykos_place_number has written, and then the
// input. The digest chooses the terms of the sum.
INLINE void autolykos_hash_seed(const wide* first, const wide* input, wide* state) {
    wide words[17];
    wide block[16];
    UNROLL for (int i = 0; i < 17; i++) { words[i] = splat_wide(0); }
    UNROLL for (int i = 0; i < 9; i++) { words[i] = i < 4 ? first[i] : input[i - 4]; }
    UNROLL for (int i = 0; i < 16; i++) { block[i] = (words[i] >> 8) | (words[i + 1] << 56); }
    autolykos_hash(block, 71, state);
}

// Returns the index of term k, which comes from the four bytes of the seed from byte k on.
INLINE u32 autolykos_term_index(const u32* seed, u32 k, Divisor elements) {
    const u64 both = join_halves(seed[((k / 4) + 1) % 8], seed[k / 4]);
    return remainder_by((u32)(both >> (32 - (8 * (k % 4)))), elements);
}

// Turns eight sums of words into the eight words of one number.
INLINE void autolykos_carry(const u64* sums, u32* number) {
    u64 carried = 0;
    UNROLL for (int i = 0; i < 8; i++) {
        carried = sums[i] + (carried >> 32);
        number[i] = (u32)carried;
    }
}

// Hashes the sums that autolykos_place_number has written, and reports the lanes that pass. Lane 0
// has `item`.
INLINE void autolykos_finish(CONSTANT AutolykosConstants* job, const wide* sum, Launch launch,
                             GLOBAL u32* hits, u32 item) {
    wide block[16];
    wide state[8];
    UNROLL for (int i = 0; i < 16; i++) { block[i] = i < 4 ? sum[i] : splat_wide(0); }
    autolykos_hash(block, 32, state);
    NO_UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
        u32 digest[8];
        autolykos_digest_of(state, lane, digest);
        if (rule_passes(&job->rule, digest, 8)) {
            report_hit(launch, hits, item + (u32)lane);
        }
    }
}

// Builds the elements of one part of the table that a launch covers.
INLINE void autolykos_build(CONSTANT AutolykosBuildConstants* build, Adder adder, Launch launch,
                            GLOBAL Quad* table) {
    const u32 stride = item_stride() / LANES * WIDE_LANES;
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += stride) {
        const u64 first = launch.first_item + item;
        wide index = splat_wide(0);
        NO_UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
            set_wide_lane(&index, lane, ((first + (u64)lane) * build->parts) + build->part);
        }
        wide state[8];
        autolykos_hash_element(index, build->height, adder, state);
        for (u32 lane = 0; lane < WIDE_LANES && item + lane < launch.items; lane++) {
            u32 words[8];
            autolykos_element_of(state, (int)lane, words);
            table[2 * (first + lane)] = make_quad(words[0], words[1], words[2], words[3]);
            table[(2 * (first + lane)) + 1] = make_quad(words[4], words[5], words[6], words[7]);
        }
    }
}

SLUICE_END_CODE
