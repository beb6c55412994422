"""Compares sluice with the wrapper that a user would write around the same C function.

    python3 benchmarks/wrappers.py build/sluice cuda benchmarks/xtea.c benchmarks/aes_table.c

The device is `cuda`, which needs CuPy, or `cpu`, which uses one thread and the compiler in CC. The
command at the top of each file gives a known hit with --expect, and every wrapper must find it.
"""

import argparse
import ctypes
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SECONDS = 0.5

# A wrapper needs these names, which sluice and <sluice.h> give to a file.
PRELUDE = """
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32, slice;
typedef unsigned long long u64;
static u16 rotl16(u16 x, int bits) { return x << bits | x >> (-bits & 15); }
static u16 rotr16(u16 x, int bits) { return x >> bits | x << (-bits & 15); }
static u32 rotl32(u32 x, int bits) { return x << bits | x >> (-bits & 31); }
static u32 rotr32(u32 x, int bits) { return x >> bits | x << (-bits & 31); }
static void tally(u32 bin) {}
"""

CUDA_KERNEL = """
extern "C" __global__ void count_hits(u64 first, u32 count, u32* hits) {
    FILL_COPIES
    for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        if (test(first + i)) atomicAdd(hits, 1);
    }
}
"""

CPU_LOOP = """
__attribute__((flatten)) u32 count_hits(u64 first, u32 count) {
    u32 hits = 0;
    for (u32 i = 0; i < count; i++) hits += test(first + i);
    return hits;
}
"""

# A wrapper takes the first index and a count, and returns the number of hits.
Wrapper = Callable[[int, int], int]


def with_pragma_on_loops(source: str, pragma: str) -> str:
    return re.sub(r"(?m)^(?= +for )", f"#pragma {pragma}\n", source)


def with_a_table_for_each_bank(source: str) -> str:
    """Makes the function read its `table` of 256 words from a thread's own bank."""
    body = re.sub(r"return table\[(.*)\];", r"return copies[\1][threadIdx.x % 32];", source)
    return (
        "__shared__ unsigned copies[256][32];\n"
        "#define FILL_COPIES for (int i = threadIdx.x; i < 256 * 32; i += blockDim.x) "
        "copies[i / 32][i % 32] = table[i / 32]; __syncthreads();\n" + body
    )


def with_sums_as_products(ptx: str) -> str:
    """Moves additions to the multiply pipe. The factor is the block's height, which is 1."""
    ptx = re.sub(r"(?m)^\{$", "{ .reg .u32 one; mov.u32 one, %ntid.y;", ptx)
    return re.sub(r"add\.s32\s+(%r\d+, %r\d+), (?=%r)", r"mad.lo.s32 \1, one, ", ptx)


def cuda_wrapper(source: str, edit_ptx: Callable[[str], str] = str) -> Wrapper:
    import cupy

    nvrtc = cupy.cuda.nvrtc
    text = PRELUDE + source.replace("static const", "__device__ const")
    program = nvrtc.createProgram(text + CUDA_KERNEL, "wrapper.cu", [], [])
    architecture = f"-arch=compute_{cupy.cuda.Device().compute_capability}"
    nvrtc.compileProgram(program, [architecture, "-default-device", "-DFILL_COPIES=", "-w"])
    module = cupy.cuda.Module()
    module.load(edit_ptx(nvrtc.getPTX(program).decode()).encode())
    blocks = 32 * cupy.cuda.Device().attributes["MultiProcessorCount"]

    def count_hits(first: int, count: int) -> int:
        hits = cupy.zeros(1, cupy.uint32)
        arguments = cupy.uint64(first), cupy.uint32(count), hits
        module.get_function("count_hits")((blocks,), (256,), arguments)
        return int(hits[0])

    return count_hits


def cuda_wrappers(source: str) -> dict[str, Wrapper]:
    unrolled = with_pragma_on_loops(source, "unroll")
    wrappers = {
        "as written": cuda_wrapper(source),
        "unrolled": cuda_wrapper(unrolled),
        "multiply pipe": cuda_wrapper(unrolled, with_sums_as_products),
    }
    if "table[256]" in source:
        wrappers["banks"] = cuda_wrapper(with_a_table_for_each_bank(unrolled))
    return wrappers


def cpu_wrappers(source: str) -> dict[str, Wrapper]:
    text = "#include <stdbool.h>\n#include <string.h>\n" + PRELUDE
    text += with_pragma_on_loops(source, "GCC unroll 64") + CPU_LOOP
    compiler = [
        *os.environ.get("CC", "cc").split(),
        "-O3",
        "-march=native",
        "-mprefer-vector-width=512",
    ]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/wrapper.so"
        command = [*compiler, "-shared", "-fPIC", "-fno-semantic-interposition", "-o", library]
        subprocess.run([*command, "-xc", "-"], input=text, text=True, check=True)
        count_hits = ctypes.CDLL(library).count_hits
    count_hits.argtypes = [ctypes.c_uint64, ctypes.c_uint32]
    return {"plain loop": count_hits}


def rate_of(wrapper: Wrapper, known_hit: int) -> float:
    """Times ever longer ranges that hold the known hit, and returns the rate of the last.

    The first range only warms the wrapper up.
    """
    for bits in range(16, 32, 3):
        start = time.perf_counter()
        if wrapper(max(0, known_hit + 1 - (1 << bits)), 1 << bits) == 0:
            raise SystemExit("a wrapper missed the known hit")
        seconds = time.perf_counter() - start
        if seconds > SECONDS / 8 and bits > 16:
            break
    return (1 << bits) / seconds


def rate_of_sluice(program: str, device: str, file: str, known_hit: int) -> float:
    command = [program, "bench", "--file", file, "--expect", str(known_hit), "-d", device]
    command += ["--threads", "1", "--untuned", "--trials", "1", "--seconds", str(SECONDS), "--json"]
    return float(json.loads(subprocess.check_output(command))["results"][0]["rate"]["mean"])


def compare(program: str, device: str, file: str) -> None:
    text = Path(file).read_text(encoding="utf-8")
    known_hit = int(re.findall(r"--expect (\w+)", text)[0], 0)
    wrappers_of = {"cuda": cuda_wrappers, "cpu": cpu_wrappers}[device]
    rates = {"sluice": rate_of_sluice(program, device, file, known_hit)}
    for name, wrapper in wrappers_of(re.sub(r"#include .*", "", text)).items():
        rates[name] = rate_of(wrapper, known_hit)
    print(file, *(f"{name} {rate / 1e6:.5g} M/s" for name, rate in rates.items()), sep="; ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("device", choices=["cuda", "cpu"])
    parser.add_argument("files", nargs="+")
    options = parser.parse_args()
    for path in options.files:
        compare(options.program, options.device, path)
