// The entry point of the search for a salt, for CUDA and OpenCL. The host defines GUARD_LANES and
// HAS_PROXY.
#include "algorithm/create2/search.kernel.h"

KERNEL search(CONSTANTS_PARAMETER(SaltConstants) constants, Launch launch, GLOBAL u32* hits) {
    salt_search(CONSTANTS_POINTER(constants), GUARD_LANES, HAS_PROXY, launch, hits);
}
