sluice_add_sources(sluice array.cpp ceilings.cpp probes.cpp)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2 avx512)
sluice_embed(constants.kernel.h floats.kernel.h gpu.kernel.h memory.kernel.h pipes.kernel.h)
