// The kernel dialect on the CPU. docs/kernels.md lists what a prelude provides.
//
// `word` is a vector of SLUICE_LANES lanes. The build sets that number for each instruction set,
// and it is 1 in all other files.
#pragma once

#include "core/cpu_kernel.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#ifndef SLUICE_LANES
#define SLUICE_LANES 1
#endif

// With SLUICE_INTERLEAVE, which sluice_interleave in cmake/Sources.cmake sets, a `word` fills that
// many registers, which the CPU works on side by side.
#ifdef SLUICE_INTERLEAVE
#define SLUICE_REGISTER_LANES 0 // This turns off the code for a `word` that is one register.
#else
#define SLUICE_INTERLEAVE 1
#define SLUICE_REGISTER_LANES SLUICE_LANES
#endif

#ifdef SLUICE_KEEP_LOOPS
#define INLINE [[maybe_unused]] inline
#define UNROLL
#else
#define INLINE [[maybe_unused, gnu::always_inline]] inline
#define UNROLL _Pragma("GCC unroll 64")
#endif
#define NO_UNROLL _Pragma("GCC unroll 1")
#define TABLE [[maybe_unused]] alignas(64) constexpr
#define GLOBAL
#define IN_SHARED
#define CONSTANT const

namespace sluice {
namespace {

constexpr int LANES = SLUICE_LANES * SLUICE_INTERLEAVE;
using word [[gnu::vector_size(4 * LANES)]] = u32;

INLINE word splat(u32 value) { return word{} + value; }
INLINE u32 get_lane(word from, int lane) { return from[lane]; }
INLINE void set_lane(word* in, int lane, u32 value) { (*in)[lane] = value; }
INLINE word add_on_multiplier(word x, word y) { return x + y; }
INLINE word materialise(word x) { return x; }

INLINE word rotr(word x, int bits) {
#if SLUICE_REGISTER_LANES == 8
    if (bits % 8 == 0) { // AVX2 cannot rotate, but it can reorder bytes.
        const word bytes = word{0, 4, 8, 12, 0, 4, 8, 12} * 0x01010101U;
        const u32 order = (0x03020100U >> bits) | (0x03020100U << (32 - bits));
        return word(_mm256_shuffle_epi8(__m256i(x), __m256i(bytes + order)));
    }
#endif
    return (x >> bits) | (x << (32 - bits));
}

INLINE word majority(word a, word b, word c) {
#if SLUICE_REGISTER_LANES == 16
    // The compiler would share a ^ b between rounds, which here costs an instruction.
    return word(_mm512_ternarylogic_epi32(__m512i(a), __m512i(b), __m512i(c), 0xe8));
#else
    return b ^ ((a ^ b) & (b ^ c));
#endif
}

INLINE word xor3(word x, word y, word z) {
#if SLUICE_REGISTER_LANES == 16
    return word(_mm512_ternarylogic_epi32(__m512i(x), __m512i(y), __m512i(z), 0x96));
#else
    return x ^ (y ^ z);
#endif
}

INLINE bool any_zero(word x) {
#if SLUICE_REGISTER_LANES == 16
    return _mm512_testn_epi32_mask(__m512i(x), __m512i(x)) != 0;
#elif SLUICE_REGISTER_LANES == 8
    return _mm256_movemask_epi8(__m256i(x == 0)) != 0;
#else
    bool found = false;
    UNROLL for (int lane = 0; lane < LANES; lane++) { found |= x[lane] == 0; }
    return found;
#endif
}

INLINE u32 rotr_by(u32 x, u32 bits) { return (x >> (bits & 31U)) | (x << (-bits & 31U)); }
INLINE u32 rotl_by(u32 x, u32 bits) { return rotr_by(x, -bits); }
INLINE u32 multiply_high(u32 x, u32 y) { return static_cast<u32>((u64{x} * y) >> 32U); }

INLINE u64 rotl64(u64 x, int bits) { return (x << bits) | (x >> (-bits & 63)); }
INLINE u64 join_halves(u32 lower, u32 upper) { return (u64{upper} << 32U) | lower; }
INLINE u32 count_ones(u32 x) { return static_cast<u32>(__builtin_popcount(x)); }
INLINE u32 highest_one(u32 x) { return x == 0 ? ~0U : static_cast<u32>(31 - __builtin_clz(x)); }
INLINE u32 min_u32(u32 x, u32 y) { return x < y ? x : y; }

INLINE word rotr_lanes(word x, word bits) {
#if SLUICE_REGISTER_LANES == 16
    return word(_mm512_maskz_rorv_epi32(0xffff, __m512i(x), __m512i(bits)));
#else
    return (x >> (bits & 31U)) | (x << (-bits & 31U));
#endif
}

struct alignas(16) Quad {
    u32 x, y, z, w;
};

INLINE Quad make_quad(u32 x, u32 y, u32 z, u32 w) { return {x, y, z, w}; }
INLINE Quad load_streaming(const Quad* from) { return *from; }

INLINE void prefetch_bytes(const void* from, u32 bytes) {
    for (u32 line = 0; line < bytes; line += 64) {
        __builtin_prefetch(static_cast<const char*>(from) + line);
    }
}

// On the CPU, one call covers a whole launch, and no other thread writes to its result buffer.
INLINE u32 first_item() { return 0; }
INLINE u32 item_stride() { return LANES; }
INLINE u32 atomic_increment(u32* counter) { return (*counter)++; }
INLINE void atomic_maximum(u32* value, u32 other) { *value = *value < other ? other : *value; }

} // namespace
} // namespace sluice
