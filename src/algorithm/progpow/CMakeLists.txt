sluice_add_sources(sluice algorithm.cpp program.cpp)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2 avx512)
sluice_embed(constants.kernel.h gpu.kernel.h steps.kernel.h)
