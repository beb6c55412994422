sluice_add_sources(sluice dialects.cpp pool.cpp)
