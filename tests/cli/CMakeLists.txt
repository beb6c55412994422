sluice_add_sources(sluice_tests commands_test.cpp flat_toml_test.cpp mine_flags_test.cpp options_test.cpp typed_test.cpp)
