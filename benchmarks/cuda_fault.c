// Makes a running miner's GPU fault or hang, to measure its recovery on a real card. It stands in
// for libcuda.so.1, and benchmarks/cuda_recovery.py builds and uses it.
//
// Once the file FOLDER/fault or FOLDER/hang appears, the kernel of that name is launched before the
// miner's next one. The first writes to an invalid address, and the second spins for 30 s.
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static const char kernels[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".visible .entry fault() { .reg .u64 invalid;\n"
    "mov.u64 invalid, 0x7ead00000000; st.global.u64 [invalid], invalid; ret; }\n"
    ".visible .entry hang() { .reg .pred p; .reg .u64 now, end;\n"
    "mov.u64 end, %globaltimer; add.u64 end, end, 30000000000;\n"
    "again: mov.u64 now, %globaltimer; setp.lt.u64 p, now, end; @p bra again; ret; }";

static int (*real(const char* name))() { return (int (*)())dlsym(dlopen(REAL, RTLD_NOW), name); }

static void launch_if_asked(const char* file, const char* name, void* stream) {
    void *module, *kernel;
    if (unlink(file) == 0 &&
        (real("cuModuleLoadData")(&module, kernels) ||
         real("cuModuleGetFunction")(&kernel, module, name) ||
         real("cuLaunchKernel")(kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL))) {
        fprintf(stderr, "the kernel '%s' could not be launched\n", name);
    }
}

int cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                   unsigned y, unsigned z, unsigned shared, void* stream, void** arguments,
                   void** extra) {
    launch_if_asked(FOLDER "/fault", "fault", stream);
    launch_if_asked(FOLDER "/hang", "hang", stream);
    return real("cuLaunchKernel")(function, grid_x, grid_y, grid_z, x, y, z, shared, stream,
                                  arguments, extra);
}
