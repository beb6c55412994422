sluice_add_sources(sluice_tests
  blocks_test.cpp
  ciphers_test.cpp
  puzzles_test.cpp
  reference_test.cpp
  salts_test.cpp
  spare_pipes_test.cpp
)
