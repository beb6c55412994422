sluice_add_sources(sluice create2.cpp exact_file.cpp fields.cpp init_code.cpp own_code.cpp puzzle.cpp requests.cpp table.cpp)
