// Shifts and rotations on NVIDIA's FP64 pipe, in the kernel dialect. Other devices use their ALU.
//
// A word x under a zero word is the subnormal double x * 2^-1074. Multiplied by 2^-n and rounded
// toward zero, it becomes x >> n, again under a zero word. Multiplied by (2^32 + 1) * 2^-n, its
// lower word becomes x rotated right by n. That product has 64 - n bits, and a double holds 53.
#pragma once

#include "kernel/dialect.kernel.h"
#include "kernel/wide.kernel.h"

SLUICE_BEGIN_CODE

// The two halves of a double, which must lie in neighbouring registers. Putting a zero there costs
// an instruction, so a kernel should reuse the `upper` that a shift has left.
typedef struct {
    word lower;
    word upper;
} WordPair;

#if defined(HAS_PTX) && HAS_PTX
INLINE WordPair fp64_multiply(WordPair x, u64 factor_bits) {
    asm("{.reg .f64 x, y; mov.b64 x, {%0, %1}; mov.b64 y, %2; mul.rz.f64 x, x, y;"
        "mov.b64 {%0, %1}, x;}"
        : "+r"(x.lower), "+r"(x.upper)
        : "l"(factor_bits));
    return x;
}

INLINE u64 fp64_power_of_two(int exponent) { return (u64)(1023 + exponent) << 52; }
#endif

// Shifts x.lower right. x.upper must be zero, and stays so.
INLINE WordPair fp64_shift_right(WordPair x, int bits) {
#if defined(HAS_PTX) && HAS_PTX
    return fp64_multiply(x, fp64_power_of_two(-bits));
#else
    x.lower >>= bits;
    return x;
#endif
}

// Rotates x.lower right by 11 to 31 bits. x.upper must be zero.
INLINE word fp64_rotr(WordPair x, int bits) {
#if defined(HAS_PTX) && HAS_PTX
    // Bit 20 of a double's fraction is worth 2^-32 of its leading bit.
    return fp64_multiply(x, fp64_power_of_two(32 - bits) | (1U << 20)).lower;
#else
    return rotr(x.lower, bits);
#endif
}

// Shifts x right by 1 to 31 bits, with two multiplications of doubles and one of integers.
INLINE wide fp64_shift_wide_right(wide x, int bits) {
#if defined(HAS_PTX) && HAS_PTX
    const WordPair lower = {(u32)x, 0};
    const WordPair upper = {upper_half(x), 0};
    return join_halves(
        multiply_add(upper.lower, opaque(1U << (32 - bits)), fp64_shift_right(lower, bits).lower),
        fp64_shift_right(upper, bits).lower);
#else
    return x >> bits;
#endif
}

// Rotates x right by 12 to 31 bits, or by 32 more, with the same three operations. The second
// product has one word of the result, under the bits that the other word lacks.
INLINE wide fp64_rotr_wide(wide x, int bits) {
#if defined(HAS_PTX) && HAS_PTX
    const WordPair lower = {bits < 32 ? (u32)x : upper_half(x), 0};
    const WordPair upper = {bits < 32 ? upper_half(x) : (u32)x, 0};
    const int left = 32 - (bits % 32);
    WordPair sum = fp64_shift_right(lower, bits % 32);
    asm("{.reg .f64 x, y, z; mov.b64 x, {%2, %3}; mov.b64 y, %4; mov.b64 z, {%0, %1};"
        "fma.rz.f64 z, x, y, z; mov.b64 {%0, %1}, z;}"
        : "+r"(sum.lower), "+r"(sum.upper)
        : "r"(upper.lower), "r"(upper.upper), "l"(fp64_power_of_two(left)));
    return join_halves(sum.lower, multiply_add(lower.lower, opaque(1U << left), sum.upper));
#else
    return rotr_wide(x, bits);
#endif
}

SLUICE_END_CODE
