sluice_add_sources(sluice algorithm.cpp demand.cpp genesis.cpp rolled_job.cpp specs.cpp)
sluice_add_cpu_kernel(cpu_instructions.cpp sha_ni arm_crypto)
sluice_add_cpu_kernel(cpu_vectors.cpp portable avx2 avx512)
sluice_embed(
  digest.kernel.h
  gpu.kernel.h
  helper.c
  rolled.kernel.h
  rolled_constants.kernel.h
  rolled_gpu.kernel.h
  search.kernel.h
)
