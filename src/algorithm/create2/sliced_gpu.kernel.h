// The bitsliced search for a salt. Each thread has an item, and a warp hashes one step of its 32
// items at a time. A digest stays sliced on its way into the next hash. The host defines
// GUARD_LANES and HAS_PROXY.
#include "algorithm/create2/address.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/keccak_sliced.kernel.h"

// Shared memory holds each thread's two slices of these lanes: the blocks, early_want and
// early_mask.
enum {
    WANT_LANE = SALT_HASHES * SALT_BLOCK_LANES,
    MASK_LANE = WANT_LANE + 4,
    FIXED_LANES = MASK_LANE + 4
};

INLINE void slice_fixed_lanes(CONSTANT SaltConstants* job, IN_SHARED u64* fixed) {
    for (u32 i = thread_in_block(); i < FIXED_LANES * WARP_THREADS; i += block_threads()) {
        const u32 number = i / WARP_THREADS;
        u64 lane = number < MASK_LANE ? job->early_want[(number - WANT_LANE) % 4]
                                      : job->early_mask[number - MASK_LANE];
        if (number < WANT_LANE) {
            lane = job->blocks[number / SALT_BLOCK_LANES][number % SALT_BLOCK_LANES];
        }
        const u32 bits = (u32)(lane >> (2 * (i % WARP_THREADS)));
        fixed[i] = ((u64)spread_bit(bits, 1) << 32) | spread_bit(bits, 0);
    }
}

// Returns slice 0 or 1 of a fixed lane.
INLINE u32 fixed_slice(IN_SHARED const u64* fixed, int lane, int parity) {
    return (u32)(fixed[(lane * WARP_THREADS) + thread_in_warp()] >> (32 * parity));
}

// The compiler is told which lanes are zero: all but the message's and the last of the padding.
INLINE void start_sliced_hash(IN_SHARED const u64* fixed, int hash, int message_bytes, u32* a) {
    UNROLL for (int i = 0; i < KECCAK_STATE_WORDS; i++) {
        const bool is_used = i / 2 <= message_bytes / 8 || i == KECCAK_BLOCK_WORDS - 1;
        a[i] = is_used ? fixed_slice(fixed, (hash * SALT_BLOCK_LANES) + (i / 2), i % 2) : 0;
    }
}

// Does for a lane's two slices what add_lane_at() does. A thread has a quarter of a byte.
INLINE void add_slices_at(SlicedKeccak keccak, const u32* slices, int at, u32* a) {
    const int threads = 4 * ((at + 8) % 8);
    const bool has_wrapped = thread_in_warp() < (u32)threads;
    UNROLL_EXCHANGES for (int i = 0; i < 2; i++) {
        const u32 moved = keccak_sliced_rotl(keccak, slices[i], threads);
        if (at > 0) {
            a[(2 * (at / 8)) + i] ^= has_wrapped ? 0 : moved;
        }
        a[(2 * ((at + 8) / 8)) + i] ^= has_wrapped ? moved : 0;
    }
}

// Leaves the digest in the first row of `a`.
INLINE void finish_sliced_hash(SlicedKeccak keccak, u32* a) {
    u32 moved[KECCAK_STATE_WORDS];
    keccak_sliced_linear(keccak, a, 5, moved);
    keccak_sliced_middle(keccak, moved, a);
    keccak_sliced_round(keccak, a, 1, KECCAK_ROUNDS - 1);
}

// Writes to `a` the last hash of 32 indices, given the slices of their index_lane().
INLINE void hash_sliced_salts(SlicedKeccak keccak, IN_SHARED const u64* fixed, const u32* index,
                              u32* a) {
    u32 salt[8] = {0, 0, 0, 0, 0, 0, index[0], index[1]};
#if GUARD_LANES != 0
    start_sliced_hash(fixed, GUARD_HASH, 8 * GUARD_LANES, a);
    a[(2 * GUARD_LANES) - 2] = index[0];
    a[(2 * GUARD_LANES) - 1] = index[1];
    finish_sliced_hash(keccak, a);
    UNROLL for (int i = 0; i < 8; i++) { salt[i] = a[i]; }
#endif
    start_sliced_hash(fixed, CREATE2_HASH, SALT_OFFSET + 64, a);
    UNROLL_EXCHANGES for (int i = GUARD_LANES != 0 ? 0 : 3; i < 4; i++) {
        add_slices_at(keccak, &salt[2 * i], SALT_OFFSET + (8 * i), a);
    }
    finish_sliced_hash(keccak, a);
#if HAS_PROXY
    const bool has_first_bytes = thread_in_warp() >= WARP_THREADS / 2;
    const u32 proxy[6] = {
        has_first_bytes ? a[2] : 0, has_first_bytes ? a[3] : 0, a[4], a[5], a[6], a[7]};
    start_sliced_hash(fixed, CREATE_HASH, PROXY_OFFSET + ADDRESS_BYTES + 1, a);
    UNROLL_EXCHANGES for (int i = 0; i < 3; i++) {
        add_slices_at(keccak, &proxy[2 * i], PROXY_OFFSET - 4 + (8 * i), a);
    }
    finish_sliced_hash(keccak, a);
#endif
}

// Returns whether the thread's own address has enough zero bytes and digits for the early test.
INLINE bool may_have_zeros(CONSTANT SaltConstants* job, SlicedKeccak keccak, const u32* a) {
    u32 digits = 0; // These two count what is not zero.
    u32 bytes = 0;
    UNROLL_EXCHANGES for (int lane = 1; lane < 4; lane++) {
        // Each bit says whether a pair of the lane's bits is not zero.
        const u32 pairs = transpose_bits(keccak.exchange, a[2 * lane] | a[(2 * lane) + 1]) >>
                          (lane == 1 ? 16 : 0);
        const u32 of_digits = (pairs | (pairs >> 1)) & 0x55555555U;
        digits += count_ones(of_digits);
        bytes += count_ones((of_digits | (of_digits >> 2)) & 0x11111111U);
    }
    return digits + job->test.zero_digits <= ADDRESS_DIGITS &&
           bytes + job->early_zero_bytes <= ADDRESS_BYTES;
}

// Returns whether any of the 32 addresses passes the early test.
INLINE bool any_address_may_pass(CONSTANT SaltConstants* job, SlicedKeccak keccak,
                                 IN_SHARED const u64* fixed, const u32* a) {
    u32 missed = 0;
    UNROLL for (int i = 2; i < 8; i++) {
        missed |= (a[i] ^ fixed_slice(fixed, WANT_LANE + (i / 2), i % 2)) &
                  fixed_slice(fixed, MASK_LANE + (i / 2), i % 2);
    }
    if ((job->early_zero_bytes | job->test.zero_digits) != 0) {
        missed |= may_have_zeros(job, keccak, a) ? 0 : 1U << thread_in_warp();
    }
    return or_across_warp(keccak.exchange, missed) != ~0U;
}

INLINE bool own_address_passes(CONSTANT SaltConstants* job, SlicedKeccak keccak, const u32* a) {
    u32 digest[8] = {0};
    UNROLL_EXCHANGES for (int i = 2; i < 8; i++) {
        digest[i] = transpose_bits(keccak.exchange, a[i]);
    }
    keccak_split(digest, 8, true);
    return address_passes(&job->test, digest);
}

KERNEL search(CONSTANTS_PARAMETER(SaltConstants) constants, Launch launch, GLOBAL u32* hits) {
    CONSTANT SaltConstants* job = CONSTANTS_POINTER(constants);
    SHARED u32 exchange[EXCHANGE_WORDS];
    SHARED u64 round_constants[KECCAK_SLICED_CONSTANTS];
    SHARED u64 fixed[FIXED_LANES * WARP_THREADS];
    const SlicedKeccak keccak = {exchange, round_constants};
    slice_fixed_lanes(job, fixed);
    keccak_sliced_prepare(keccak);
    // The last four threads have the lane's last byte, which is the step.
    const u32 step_bit = thread_in_warp() < 28 ? 0 : 1U << (2 * (thread_in_warp() - 28));

    // Threads past the last item go on with the others, and report_hit ignores their indices.
    NO_UNROLL for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        const u32 item = base + thread_in_block();
        const u64 first = index_lane((launch.first_item + item) * SALT_SLICED_SPAN);
        u32 slices[2] = {(u32)first, (u32)(first >> 32)};
        keccak_split(slices, 2, false);
        UNROLL_EXCHANGES for (int i = 0; i < 2; i++) {
            slices[i] = transpose_bits(exchange, slices[i]);
        }
        NO_UNROLL for (u32 step = 0; step < SALT_SLICED_SPAN; step++) {
            const u32 index[2] = {invert_if(slices[0], step, step_bit),
                                  invert_if(slices[1], step, 2 * step_bit)};
            u32 a[KECCAK_STATE_WORDS];
            hash_sliced_salts(keccak, fixed, index, a);
            if (any_address_may_pass(job, keccak, fixed, a) && own_address_passes(job, keccak, a)) {
                report_hit(launch, hits, (item * SALT_SLICED_SPAN) + step);
            }
        }
    }
}
