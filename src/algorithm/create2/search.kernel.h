// The search for a salt, in the kernel dialect: for CUDA, OpenCL and CPU vectors. An item is one
// index.
#pragma once

#include "algorithm/create2/address.kernel.h"
#include "kernel/dialect.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/keccak_wide.kernel.h"

SLUICE_BEGIN_CODE

INLINE void start_hash(CONSTANT SaltConstants* job, int hash, wide* a) {
    UNROLL for (int i = 0; i < KECCAK_STATE_LANES; i++) {
        a[i] = splat_wide(i < SALT_BLOCK_LANES ? job->blocks[hash][i] : 0);
    }
}

// Adds a lane to the block in `a`, starting at byte `at`. That is a compile-time constant above -8,
// and no multiple of 8. Bytes before the block's start are dropped.
INLINE void add_lane_at(wide lane, int at, wide* a) {
    const int bits = 8 * ((at + 8) % 8);
    if (at > 0) {
        a[at / 8] ^= lane << bits;
    }
    a[(at + 8) / 8] ^= lane >> (64 - bits);
}

// Writes to `a` the last hash of each lane's index, which is given as index_lane() returns it.
INLINE void hash_salts(CONSTANT SaltConstants* job, u32 guard_lanes, bool has_proxy, wide index,
                       wide* a) {
    wide salt[4] = {splat_wide(0), splat_wide(0), splat_wide(0), index};
    if (guard_lanes != 0) {
        start_hash(job, GUARD_HASH, a);
        UNROLL for (u32 lanes = 4; lanes <= 12; lanes += 4) {
            a[lanes - 1] ^= lanes == guard_lanes ? index : splat_wide(0);
        }
        keccak_wide_permute(a);
        UNROLL for (int i = 0; i < 4; i++) { salt[i] = a[i]; }
    }
    start_hash(job, CREATE2_HASH, a);
    UNROLL for (int i = 0; i < 4; i++) { add_lane_at(salt[i], SALT_OFFSET + (8 * i), a); }
    keccak_wide_permute(a);
    if (has_proxy) {
        const wide proxy[3] = {a[1] >> 32 << 32, a[2], a[3]};
        start_hash(job, CREATE_HASH, a);
        UNROLL for (int i = 0; i < 3; i++) { add_lane_at(proxy[i], PROXY_OFFSET - 4 + (8 * i), a); }
        keccak_wide_permute(a);
    }
}

// Returns 1 in each lane whose address has too few zero bytes or digits for the early test.
INLINE wide lacks_zeros(CONSTANT SaltConstants* job, const wide* digest) {
    const u64 ones = 0x0101010101010101U;
    // Each byte of these two counts what is not zero in that byte of the three lanes.
    wide digits = splat_wide(0);
    wide bytes = splat_wide(0);
    UNROLL for (int i = 1; i < 4; i++) {
        const wide lane = i == 1 ? digest[i] >> 32 : digest[i];
        const wide pairs = lane | (lane >> 1);
        const wide lower = (pairs | (pairs >> 2)) & ones;
        const wide upper = ((pairs >> 4) | (pairs >> 6)) & ones;
        digits += lower + upper;
        bytes += lower | upper;
    }
    UNROLL for (int bits = 32; bits >= 8; bits /= 2) {
        digits += digits >> bits;
        bytes += bytes >> bits;
    }
    const wide spare_digits = (u64)(ADDRESS_DIGITS - job->test.zero_digits) - (digits & 0xffU);
    const wide spare_bytes = (u64)(ADDRESS_BYTES - job->early_zero_bytes) - (bytes & 0xffU);
    return (spare_digits | spare_bytes) >> 63;
}

INLINE void salt_search(CONSTANT SaltConstants* job, u32 guard_lanes, bool has_proxy, Launch launch,
                        GLOBAL u32* hits) {
    const u32 stride = item_stride() / LANES * WIDE_LANES;
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += stride) {
        wide index = splat_wide(0);
        UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
            set_wide_lane(&index, lane, index_lane(launch.first_item + item + (u64)lane));
        }
        wide a[KECCAK_STATE_LANES];
        hash_salts(job, guard_lanes, has_proxy, index, a);
        wide missed = (job->early_zero_bytes | job->test.zero_digits) != 0 ? lacks_zeros(job, a)
                                                                           : splat_wide(0);
        UNROLL for (int i = 1; i < 4; i++) {
            missed |= (a[i] ^ job->early_want[i]) & job->early_mask[i];
        }
        if (!any_wide_zero(missed)) {
            continue;
        }
        NO_UNROLL for (int lane = 0; lane < WIDE_LANES; lane++) {
            u32 digest[8];
            UNROLL for (int i = 0; i < 8; i++) {
                digest[i] = (u32)(get_wide_lane(a[i / 2], lane) >> (32 * (i % 2)));
            }
            if (address_passes(&job->test, digest)) {
                report_hit(launch, hits, item + (u32)lane);
            }
        }
    }
}

SLUICE_END_CODE
