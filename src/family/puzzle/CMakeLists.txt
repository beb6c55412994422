sluice_add_sources(sluice block_format.cpp job.cpp layout.cpp nonce_format.cpp operation_count.cpp)
sluice_embed(
  block_shape.kernel.h
  compression_gpu.kernel.h
  compression_search.kernel.h
  constants.kernel.h
  hash_word.kernel.h
  length_padding.c
  message.kernel.h
)
