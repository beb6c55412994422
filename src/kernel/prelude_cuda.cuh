// The kernel dialect on CUDA. docs/architecture.md lists what a prelude provides.

typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;

#define INLINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define TABLE static __constant__ const
#define GLOBAL
#define CONSTANT const

#define KERNEL extern "C" __global__ void
#if __CUDA_ARCH__ >= 700
#define CONSTANTS_PARAMETER(Type) const __grid_constant__ Type
#else
#define CONSTANTS_PARAMETER(Type) const Type
#endif
#define CONSTANTS_POINTER(parameter) (&(parameter))

INLINE u32 first_item() { return blockIdx.x * blockDim.x + threadIdx.x; }
INLINE u32 item_stride() { return gridDim.x * blockDim.x; }
INLINE u32 atomic_increment(u32* counter) { return atomicAdd(counter, 1U); }

#define HAS_PTX 1
#include "kernel/gpu_word.h"
