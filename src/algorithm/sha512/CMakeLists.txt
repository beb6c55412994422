sluice_add_sources(sluice algorithm.cpp)
sluice_add_compression_hash()
