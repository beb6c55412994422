// Builds Autolykos2's table, or a part of it, on CUDA and OpenCL. The host defines SPARE_PIPES.
#include "algorithm/autolykos2/steps.kernel.h"

KERNEL search(CONSTANTS_PARAMETER(AutolykosBuildConstants) constants, Launch launch,
              GLOBAL u32* hits, GLOBAL Quad* table) {
    autolykos_build(CONSTANTS_POINTER(constants), make_adder(SPARE_PIPES), launch, table);
}
