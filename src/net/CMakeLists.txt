sluice_add_sources(sluice http.cpp server.cpp socket.cpp socks.cpp)
