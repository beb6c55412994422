// Makes a running miner's GPU fault or hang, to measure its recovery on a real card. It stands in
// for libcuda.so.1, and benchmarks/cuda_recovery.py builds and uses it.
//
// Once the file FOLDER/fault appears, the next launch gets an invalid address for its results. Once
// FOLDER/hang appears, a kernel that spins for 30 s is launched first.
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static const char slow_kernel[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".visible .entry slow() { .reg .pred p; .reg .u64 now, end;\n"
    "mov.u64 end, %globaltimer; add.u64 end, end, 30000000000;\n"
    "again: mov.u64 now, %globaltimer; setp.lt.u64 p, now, end; @p bra again; ret; }";

static int (*real(const char* name))() { return (int (*)())dlsym(dlopen(REAL, RTLD_NOW), name); }

int cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                   unsigned y, unsigned z, unsigned shared, void* stream, void** arguments,
                   void** extra) {
    static unsigned long long invalid_address = 0x7ead00000000;
    enum { results_argument = 2 };
    if (unlink(FOLDER "/fault") == 0) {
        arguments[results_argument] = &invalid_address;
    }
    if (unlink(FOLDER "/hang") == 0) {
        void *module, *slow;
        if (real("cuModuleLoadData")(&module, slow_kernel) ||
            real("cuModuleGetFunction")(&slow, module, "slow") ||
            real("cuLaunchKernel")(slow, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL)) {
            fputs("the slow kernel could not be launched\n", stderr);
        }
    }
    return real("cuLaunchKernel")(function, grid_x, grid_y, grid_z, x, y, z, shared, stream,
                                  arguments, extra);
}
