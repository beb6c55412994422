// A stand-in for NVIDIA's driver and NVRTC, with one GPU that runs nothing. It keeps each thread's
// stack of contexts as the real driver does, and prints a line that starts with "fake cuda:" when a
// call goes to the caller's context or a thread ends with another one current. The test that builds
// it appends an IN_CONTEXT or SUCCEEDS line for every function that is not defined here.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local int depth; // How many contexts lie on top of the caller's.
static pthread_key_t thread_end;

static void check_depth(void* unused) {
    if (depth != 0)
        fprintf(stderr, "fake cuda: a thread ended with %d contexts pushed\n", depth);
}
__attribute__((constructor)) static void start(void) {
    pthread_key_create(&thread_end, check_depth);
}
__attribute__((destructor)) static void end(void) { check_depth(NULL); }

static int in_context(const char* function) {
    if (depth <= 0)
        fprintf(stderr, "fake cuda: %s went to the caller's context\n", function);
    return 0;
}

#define IN_CONTEXT(name)                                                                           \
    int name(void) { return in_context(__func__); }
#define SUCCEEDS(name)                                                                             \
    int name(void) { return 0; }

int cuCtxPushCurrent_v2(void* context) { return ++depth, pthread_setspecific(thread_end, &depth); }
int cuCtxPopCurrent_v2(void** context) { return in_context(__func__), --depth, 0; }
int cuCtxCreate_v2(void** context) { return cuCtxPushCurrent_v2(*context = &thread_end); }

int cuDriverGetVersion(int* version) { return *version = 13000, 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceTotalMem_v2(size_t* bytes) { return *bytes = 1 << 28, 0; }

int cuDeviceGetAttribute(int* value, int which) {
    enum { max_block_size = 1, major = 75, minor = 76, shared_bytes = 97 };
    *value = which == max_block_size ? 1024 : which == major ? 9 : which == minor ? 0 : 1;
    if (which == shared_bytes)
        *value = 1 << 16;
    return 0;
}

int cuFuncGetAttribute(int* value, int which) {
    return *value = which ? 32 : 1024, in_context(__func__);
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks) {
    return *blocks = 1, in_context(__func__);
}
int cuMemGetInfo_v2(size_t* free, size_t* total) {
    return *free = *total = 1 << 28, in_context(__func__);
}
int cuMemAllocHost_v2(void** memory, size_t bytes) {
    return *memory = calloc(bytes, 1), in_context(__func__);
}
int cuMemFreeHost(void* memory) { return free(memory), in_context(__func__); }

int cuEventSynchronize(void) {
    enum { illegal_address = 700 };
    return getenv("FAKE_CUDA_FAULT") ? illegal_address : in_context(__func__);
}

int nvrtcVersion(int* major, int* minor) { return *major = 13, *minor = 0, 0; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = 1, 0; }
int nvrtcGetSupportedArchs(int* architectures) { return *architectures = 90, 0; }
