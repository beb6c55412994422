"""A wrapper round the OpenCL library, with which a test can make a device fail or hang."""

import re
import subprocess

from harness import ROOT, need_device

API = ROOT / "src" / "backend" / "opencl" / "api.hpp"

# No OpenCL function that we call has more than twelve arguments. Each is an integer or a pointer.
WRAPPER = r"""
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define IS_DUE(fault) (access(FOLDER "/" fault, F_OK) == 0 || unlink(FOLDER "/" fault "-once") == 0)
static int launch_fails(void) {
    static int is_broken;
    if (IS_DUE("hang")) for (;;) pause();
    if (IS_DUE("crash")) raise(SIGKILL);
    if (IS_DUE("slow")) usleep(20000);
    return is_broken = is_broken || IS_DUE("error");
}
#define FORWARD(name)                                                                          \
    long name(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,  \
              long k, long l) {                                                                \
        if (strcmp(#name, "clEnqueueNDRangeKernel") == 0 && launch_fails()) return -5;         \
        static int calls;                                                                      \
        if (strcmp(#name, "clGetPlatformIDs") == 0 && !calls++ && !access(FOLDER "/cut", F_OK)) \
            strtok(getenv("OCL_ICD_FILENAMES"), ":");                                          \
        return ((long (*)())dlsym(dlopen(REAL, RTLD_NOW), #name))(a, b, c, d, e, f, g, h, i,   \
                                                                  j, k, l);                    \
    }
"""


def wrap_opencl(tmp_path, monkeypatch):
    """Makes the program load the wrapper, and returns the folder whose files control it.

    A file named "error" makes kernel launches fail for the rest of the process, as a fault does
    under CUDA. With "hang" they wait for ever, "crash" ends the process, and "slow" adds 20 ms to
    each. A name that ends in "-once" is removed by the first process that acts on it.
    With "cut", the wrapper truncates OCL_ICD_FILENAMES in place, as some OpenCL loaders do.
    """
    need_device("opencl")
    real = subprocess.check_output(["cc", "-print-file-name=libOpenCL.so.1"], text=True).strip()
    forwards = "".join(f"FORWARD({name})\n" for name in re.findall(r", (cl\w+)\)", API.read_text()))
    subprocess.run(
        ["cc", "-shared", "-fPIC", f'-DREAL="{real}"', f'-DFOLDER="{tmp_path}"', "-xc", "-"]
        + ["-o", tmp_path / "libOpenCL.so.1"],
        input=(WRAPPER + forwards).encode(),
        check=True,
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    return tmp_path
