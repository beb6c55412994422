// `word` on a GPU: one 32-bit lane, as the hardware supplies the parallelism.
#pragma once

typedef u32 word;
#define LANES 1

INLINE word splat(u32 value) { return value; }
INLINE u32 get_lane(word from, int lane) { return from; }
INLINE void set_lane(word* in, int lane, u32 value) { *in = value; }
INLINE bool any_zero(word x) { return x == 0; }
INLINE word rotr(word x, int bits) { return (x >> bits) | (x << (32 - bits)); }

INLINE word majority(word a, word b, word c) { return b ^ ((a ^ b) & (b ^ c)); }

// x + y, on NVIDIA's multiply pipe, which idles while shifts and logic saturate the ALU pipe.
// `one` must be a 1 that the compiler cannot see, or it turns this back into an addition.
INLINE word add_on_multiplier(word x, word y, u32 one) {
#if HAS_PTX
    word sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(one), "r"(y));
    return sum;
#else
    return x + y;
#endif
}

// x, computed here and now: the compiler cannot see through this to compute it again later.
INLINE word pin(word x) {
#if HAS_PTX
    asm volatile("" : "+r"(x));
#endif
    return x;
}

// Reads memory that no kernel is writing, and that is not worth a place in the first cache.
INLINE Quad load_once(GLOBAL const Quad* from) {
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

// A GPU hides latency with its other threads.
INLINE void prefetch_bytes(GLOBAL const void* from, u32 bytes) {}
