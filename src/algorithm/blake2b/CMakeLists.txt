sluice_add_sources(sluice algorithm.cpp)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2 avx512)
sluice_embed(helper.c rounds.kernel.h)
