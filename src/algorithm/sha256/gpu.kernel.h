// The SHA-256 entry point for CUDA and OpenCL. The host defines SPARE_PIPES and TWICE, and either
// IS_GENERAL or a macro for each other field of Sha256Shape.
#include "algorithm/sha256/search.kernel.h"

KERNEL search(CONSTANTS_PARAMETER(PuzzleConstants) constants, Launch launch, GLOBAL u32* hits,
              GLOBAL const u32* tail) {
    CONSTANT PuzzleConstants* job = CONSTANTS_POINTER(constants);
#ifdef IS_GENERAL
    const Sha256Shape shape = {0, 15, job->continues != 0, true, TWICE, false, 0xff};
#else
    const Sha256Shape shape = {FIRST_VARYING, LAST_VARYING, CONTINUES,  HAS_TAIL,
                               TWICE,         REVERSED,     EARLY_WORDS};
#endif
    const Adder adder = make_adder(SPARE_PIPES);
    sha256_search(job, shape, adder, launch, hits, tail);
}
