// The kernel dialect on OpenCL 1.2. docs/architecture.md lists what a prelude provides.
// The back end defines HAS_PTX as 1 on NVIDIA's compiler, which takes inline PTX.

typedef uchar u8;
typedef uint u32;
typedef ulong u64;

#ifndef INLINE // Oclgrind cannot run inlined code.
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define TABLE __constant
#define GLOBAL __global
#define CONSTANT __constant

#define KERNEL __kernel void
#define CONSTANTS_PARAMETER(Type) __constant Type*
#define CONSTANTS_POINTER(parameter) (parameter)

INLINE u32 first_item(void) { return (u32)get_global_id(0); }
INLINE u32 item_stride(void) { return (u32)get_global_size(0); }
INLINE u32 atomic_increment(__global u32* counter) { return atomic_inc(counter); }

#include "kernel/gpu_word.h"
