// `wide` is the 64-bit counterpart of `word`, in the kernel dialect: one lane on a GPU, and a
// vector of the same size as a `word` on the CPU.
#pragma once

#include "kernel/dialect.kernel.h"

SLUICE_BEGIN_CODE

#if SLUICE_HOST_COMPILER
inline constexpr int WIDE_LANES = (LANES + 1) / 2;
using wide [[gnu::vector_size(8 * WIDE_LANES)]] = u64;

INLINE wide splat_wide(u64 value) { return wide{} + value; }
INLINE u64 get_wide_lane(wide from, int lane) { return from[lane]; }
INLINE void set_wide_lane(wide* in, int lane, u64 value) { (*in)[lane] = value; }

// `bits` is a compile-time constant under 64.
INLINE wide rotr_wide(wide x, int bits) {
#if SLUICE_REGISTER_LANES == 8
    if (bits % 8 == 0) {
        const wide bytes = wide{0, 8, 0, 8} * 0x0101010101010101U;
        return wide(_mm256_shuffle_epi8(__m256i(x),
                                        __m256i(bytes + rotl64(0x0706050403020100U, -bits & 63))));
    }
#endif
    return (x >> bits) | (x << (-bits & 63));
}

INLINE wide rotr_wide_on_multiplier(wide x, int bits) { return rotr_wide(x, bits); }

#if SLUICE_LANES > 1
INLINE wide xor3_wide(wide x, wide y, wide z) { return wide(xor3(word(x), word(y), word(z))); }
INLINE wide majority_wide(wide a, wide b, wide c) {
    return wide(majority(word(a), word(b), word(c)));
}
INLINE bool any_wide_zero(wide x) { return any_zero(word(x | rotr_wide(x, 32))); }
#else
INLINE wide xor3_wide(wide x, wide y, wide z) { return x ^ y ^ z; }
INLINE wide majority_wide(wide a, wide b, wide c) { return b ^ ((a ^ b) & (b ^ c)); }
INLINE bool any_wide_zero(wide x) { return x[0] == 0; }
#endif

#else
typedef u64 wide;
#define WIDE_LANES 1

INLINE wide splat_wide(u64 value) { return value; }
INLINE u64 get_wide_lane(wide from, int lane) { return from; }
INLINE void set_wide_lane(wide* in, int lane, u64 value) { *in = value; }
INLINE wide rotr_wide(wide x, int bits) { return rotl64(x, (64 - bits) % 64); }
INLINE bool any_wide_zero(wide x) { return x == 0; }

// Rotates by 16 or 24 bits on NVIDIA's multiply pipe.
INLINE wide rotr_wide_on_multiplier(wide x, int bits) {
    return join_halves(funnel_on_multiplier(upper_half(x), (u32)x, 32 - bits),
                       funnel_on_multiplier((u32)x, upper_half(x), 32 - bits));
}

INLINE wide xor3_wide(wide x, wide y, wide z) {
    return join_halves(xor3((u32)x, (u32)y, (u32)z),
                       xor3(upper_half(x), upper_half(y), upper_half(z)));
}

INLINE wide majority_wide(wide a, wide b, wide c) { return b ^ ((a ^ b) & (b ^ c)); }
#endif

SLUICE_END_CODE
