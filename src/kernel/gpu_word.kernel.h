// The part of the dialect that CUDA and OpenCL share. On a GPU, `word` has one 32-bit lane, because
// the threads supply the parallelism.
#pragma once

typedef u32 word;
#define LANES 1

INLINE word splat(u32 value) { return value; }
INLINE u32 get_lane(word from, int lane) { return from; }
INLINE void set_lane(word* in, int lane, u32 value) { *in = value; }
INLINE bool any_zero(word x) { return x == 0; }

// NVIDIA's compilers can simplify a pair of shifts, but Intel's for CPUs gets wrong results from
// it.
INLINE word rotr(word x, int bits) {
    return HAS_PTX ? (x >> bits) | (x << (32 - bits)) : rotr_by(x, (u32)bits);
}

INLINE word rotr_lanes(word x, word bits) { return rotr_by(x, bits); }

// On NVIDIA these two name a register of a pair. The compiler can turn shifts into real ones.
INLINE u64 join_halves(u32 lower, u32 upper) {
#if HAS_PTX
    u64 joined;
    asm("mov.b64 %0, {%1, %2};" : "=l"(joined) : "r"(lower), "r"(upper));
    return joined;
#else
    return ((u64)upper << 32) | lower;
#endif
}

INLINE u32 upper_half(u64 x) {
#if HAS_PTX
    u32 upper;
    asm("{.reg .b32 l; mov.b64 {l, %0}, %1;}" : "=r"(upper) : "l"(x));
    return upper;
#else
    return (u32)(x >> 32);
#endif
}

// `bits` is a compile-time constant under 64.
INLINE u64 rotl64(u64 x, int bits) {
#if HAS_PTX
    const u32 low = (u32)(bits < 32 ? x : x >> 32);
    const u32 high = (u32)(bits < 32 ? x >> 32 : x);
    u64 rotated;
    asm("{.reg .b32 l, h; shf.l.wrap.b32 l, %2, %1, %3; shf.l.wrap.b32 h, %1, %2, %3;"
        "mov.b64 %0, {l, h};}"
        : "=l"(rotated)
        : "r"(low), "r"(high), "r"(bits));
    return bits == 0 ? x : rotated;
#else
    return (x << bits) | (x >> ((64 - bits) & 63));
#endif
}

INLINE word majority(word a, word b, word c) { return b ^ ((a ^ b) & (b ^ c)); }

// Computes x ^ y ^ z in one instruction. Otherwise the compiler may share x ^ y between several
// uses, which takes two instructions.
INLINE word xor3(word x, word y, word z) {
#if HAS_PTX
    asm("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(x) : "r"(y), "r"(z));
    return x;
#else
    return x ^ y ^ z;
#endif
}

INLINE u32 min_u32(u32 x, u32 y) { return min(x, y); }

// Returns the position of the highest bit that is set, or 0xffffffff if x is zero.
INLINE u32 highest_one(u32 x) {
#if HAS_PTX
    asm("bfind.u32 %0, %0;" : "+r"(x));
    return x;
#else
    return 31 - clz(x);
#endif
}

// Returns `value` in a form that the compiler cannot fold, by multiplying it by the block's height,
// which is always 1. NVIDIA keeps that height in a uniform register. A 1 from the kernel's
// arguments may take a register in every thread instead, which costs 10% or more.
INLINE u32 opaque(u32 value) {
#if HAS_PTX
    u32 one;
    asm("mov.u32 %0, %%ntid.y;" : "=r"(one));
    return value * one;
#else
    return value;
#endif
}

// Computes x * y + z on NVIDIA's multiply pipe, which is idle while shifts and logic saturate the
// ALU. A factor that is a power of two must be opaque(), or the compiler shifts and adds instead.
INLINE u32 multiply_add(u32 x, u32 y, u32 z) {
#if HAS_PTX
    u32 sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(y), "r"(z));
    return sum;
#else
    return (x * y) + z;
#endif
}

// Computes x + y as x * 1 + y, on the multiply pipe. Neither term should be a literal, because an
// instruction has one slot for a constant and the 1 needs it. A single sum with a literal can make
// the compiler keep the 1 in a thread's register for every other sum too.
INLINE word add_on_multiplier(word x, word y) { return multiply_add(x, opaque(1), y); }

// Computes byte `number` of x, times `factor`, plus `addend`, on the multiply pipe. Byte 0 is the
// lowest, and `factor` must be under 256.
INLINE u32 byte_times_plus(u32 x, int number, u32 factor, u32 addend) {
#if HAS_PTX && PTX_ARCHITECTURE >= 61
    u32 sum;
    asm("dp4a.u32.u32 %0, %1, %2, %3;"
        : "=r"(sum)
        : "r"(x), "r"(factor << (8 * number)), "r"(addend));
    return sum;
#else
    return (((x >> (8 * number)) & 0xff) * factor) + addend;
#endif
}

INLINE u32 byte_plus(u32 x, int number, u32 addend) {
    return byte_times_plus(x, number, 1, addend);
}

// Returns the upper word of `upper` and `lower` together, shifted left by 8 or 16 bits. It takes
// two instructions of NVIDIA's multiply pipe, in place of one of its ALU.
INLINE u32 funnel_on_multiplier(u32 upper, u32 lower, int bits) {
    u32 carried = bits == 8 ? byte_plus(lower, 3, 0) : lower >> 16;
#if HAS_PTX && PTX_ARCHITECTURE >= 61
    if (bits == 16) {
        asm("dp2a.lo.u32.u32 %0, %1, 0x100, 0;" : "=r"(carried) : "r"(lower));
    }
#endif
    return multiply_add(upper, opaque(1U << bits), carried);
}

// Returns x, and forces the compiler to compute it here. Otherwise it may recompute x inside a loop
// to save a register.
INLINE word materialise(word x) {
#if HAS_PTX
    asm volatile("" : "+r"(x));
#endif
    return x;
}

// Reads memory without placing it in the L1 cache. No kernel may be writing that memory.
INLINE Quad load_streaming(GLOBAL const Quad* from) {
#if HAS_PTX && PTX_ARCHITECTURE >= 70
    u32 x, y, z, w;
    asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
        : "l"(from));
    return make_quad(x, y, z, w);
#else
    return *from;
#endif
}

// A GPU needs no prefetching, because it runs other threads while one waits for memory.
INLINE void prefetch_bytes(GLOBAL const void* from, u32 bytes) {}
