sluice_add_sources(sluice address_rule.cpp algorithm.cpp deployment.cpp job.cpp search.cpp)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2 avx512)
sluice_embed(address.kernel.h constants.kernel.h gpu.kernel.h search.kernel.h sliced_gpu.kernel.h)
