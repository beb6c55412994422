// The SHA-1 entry point for CUDA and OpenCL. The host defines IS_LONG, EARLY_WORDS and SPARE_PIPES.
#include "algorithm/sha1/search.kernel.h"

KERNEL search(CONSTANTS_PARAMETER(PuzzleConstants) constants, Launch launch, GLOBAL u32* hits,
              GLOBAL const Quad* tail, GLOBAL const Quad* steps) {
    CONSTANT PuzzleConstants* job = CONSTANTS_POINTER(constants);
    sha1_search(job, IS_LONG, EARLY_WORDS, make_adder(SPARE_PIPES), launch, hits, tail, steps);
}
