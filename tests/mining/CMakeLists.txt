sluice_add_sources(sluice_tests
  codec_test.cpp
  coins_test.cpp
  concurrency_test.cpp
  failover_test.cpp
  fuzz_seeds_test.cpp
  json_depth_test.cpp
  node_test.cpp
  source_test.cpp
  status_test.cpp
  threads_test.cpp
  url_test.cpp
)
target_compile_definitions(sluice_tests
                           PRIVATE SLUICE_FUZZ_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds.txt")
