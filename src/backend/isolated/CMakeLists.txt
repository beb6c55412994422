sluice_add_sources(sluice connection.cpp device.cpp messages.cpp server.cpp)
