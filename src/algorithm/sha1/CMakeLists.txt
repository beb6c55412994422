sluice_add_sources(sluice algorithm.cpp)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2 avx512)
sluice_embed(gpu.kernel.h helper.c rounds.kernel.h search.kernel.h)
sluice_keep_instruction_order(cpu_vectors.cpp)
