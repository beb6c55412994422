sluice_add_sources(sluice algorithm.cpp forms.cpp)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2)
sluice_add_cpu_kernel(cpu_whole_lanes.cpp avx512)
sluice_embed(gpu.kernel.h helper.c search.kernel.h sliced_gpu.kernel.h)
