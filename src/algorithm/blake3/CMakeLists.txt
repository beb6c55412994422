sluice_add_sources(sluice algorithm.cpp tree.cpp)
sluice_add_compression_hash()
