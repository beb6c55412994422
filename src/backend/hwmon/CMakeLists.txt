sluice_add_sources(sluice hwmon.cpp)
