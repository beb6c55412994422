// The part of the CUDA driver API that sluice uses. It is declared here so that building needs no
// CUDA toolkit. A test compares these declarations with cuda.h.
#pragma once

#include "platform/ints.hpp"

#include <cstddef>

namespace sluice::cuda {

using CudaStatus = int;
using CudaHandle = void*;
using CudaAddress = u64;

// X(our name, NVIDIA's name, value)
#define SLUICE_CUDA_CONSTANTS(X)                                                                   \
    X(no_device, CUDA_ERROR_NO_DEVICE, 100)                                                        \
    X(memory_error, CUDA_ERROR_ECC_UNCORRECTABLE, 214)                                             \
    X(illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                            \
    X(launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                              \
    X(stack_error, CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                           \
    X(launch_failed, CUDA_ERROR_LAUNCH_FAILED, 719)                                                \
    X(device_max_block_size, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                         \
    X(device_multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                        \
    X(device_pci_bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                                          \
    X(device_pci_slot, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                                      \
    X(device_pci_domain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                                    \
    X(device_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                              \
    X(device_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                              \
    X(device_fp32_per_fp64, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 87)         \
    X(device_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)              \
    X(function_max_block_size, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                         \
    X(function_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                               \
    X(function_registers, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                           \
    X(function_max_dynamic_shared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)             \
    X(context_blocking_sync, CU_CTX_SCHED_BLOCKING_SYNC, 4)                                        \
    X(limit_stack_size, CU_LIMIT_STACK_SIZE, 0)                                                    \
    X(stream_non_blocking, CU_STREAM_NON_BLOCKING, 1)                                              \
    X(event_blocking_sync, CU_EVENT_BLOCKING_SYNC, 1)                                              \
    X(event_disable_timing, CU_EVENT_DISABLE_TIMING, 2)

// X(our name, exported symbol, parameters)
#define SLUICE_CUDA_FUNCTIONS(X)                                                                   \
    X(init, cuInit, (unsigned))                                                                    \
    X(version, cuDriverGetVersion, (int*))                                                         \
    X(error_text, cuGetErrorString, (CudaStatus, const char**))                                    \
    X(device_count, cuDeviceGetCount, (int*))                                                      \
    X(device_get, cuDeviceGet, (int*, int))                                                        \
    X(device_name, cuDeviceGetName, (char*, int, int))                                             \
    X(device_memory, cuDeviceTotalMem_v2, (std::size_t*, int))                                     \
    X(device_attribute, cuDeviceGetAttribute, (int*, int, int))                                    \
    X(context_create, cuCtxCreate_v2, (CudaHandle*, unsigned, int))                                \
    X(context_destroy, cuCtxDestroy_v2, (CudaHandle))                                              \
    X(context_push, cuCtxPushCurrent_v2, (CudaHandle))                                             \
    X(context_pop, cuCtxPopCurrent_v2, (CudaHandle*))                                              \
    X(set_limit, cuCtxSetLimit, (int, std::size_t))                                                \
    X(module_load, cuModuleLoadData, (CudaHandle*, const void*))                                   \
    X(module_unload, cuModuleUnload, (CudaHandle))                                                 \
    X(module_function, cuModuleGetFunction, (CudaHandle*, CudaHandle, const char*))                \
    X(function_attribute, cuFuncGetAttribute, (int*, int, CudaHandle))                             \
    X(set_function_attribute, cuFuncSetAttribute, (CudaHandle, int, int))                          \
    X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                \
      (int*, CudaHandle, int, std::size_t))                                                        \
    X(memory_info, cuMemGetInfo_v2, (std::size_t*, std::size_t*))                                  \
    X(allocate, cuMemAlloc_v2, (CudaAddress*, std::size_t))                                        \
    X(free, cuMemFree_v2, (CudaAddress))                                                           \
    X(allocate_pinned, cuMemAllocHost_v2, (void**, std::size_t))                                   \
    X(free_pinned, cuMemFreeHost, (void*))                                                         \
    X(upload, cuMemcpyHtoDAsync_v2, (CudaAddress, const void*, std::size_t, CudaHandle))           \
    X(download, cuMemcpyDtoHAsync_v2, (void*, CudaAddress, std::size_t, CudaHandle))               \
    X(fill, cuMemsetD32Async, (CudaAddress, unsigned, std::size_t, CudaHandle))                    \
    X(stream_create, cuStreamCreate, (CudaHandle*, unsigned))                                      \
    X(stream_destroy, cuStreamDestroy_v2, (CudaHandle))                                            \
    X(stream_wait, cuStreamSynchronize, (CudaHandle))                                              \
    X(event_create, cuEventCreate, (CudaHandle*, unsigned))                                        \
    X(event_destroy, cuEventDestroy_v2, (CudaHandle))                                              \
    X(event_record, cuEventRecord, (CudaHandle, CudaHandle))                                       \
    X(event_wait, cuEventSynchronize, (CudaHandle))                                                \
    X(launch, cuLaunchKernel,                                                                      \
      (CudaHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,           \
       CudaHandle, void**, void**))

#define SLUICE_DECLARE(name, theirs, value) inline constexpr int name = value;
SLUICE_CUDA_CONSTANTS(SLUICE_DECLARE)
#undef SLUICE_DECLARE

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the macro expands to a declaration.
#define SLUICE_DECLARE(name, symbol, parameters) CudaStatus(*name) parameters = nullptr;
    SLUICE_CUDA_FUNCTIONS(SLUICE_DECLARE)
#undef SLUICE_DECLARE
};

/// Returns the driver's functions, loading the driver at the first call. Throws DeviceError, with
/// the cause and what to install, if it cannot be loaded.
const Driver& driver();

/// Throws DeviceError unless `code` means success. The message starts with "could not " and
/// `action`. After a fault in a kernel the error is a DriverLost, because even a new context would
/// fail.
void check(CudaStatus code, const char* action);

} // namespace sluice::cuda
