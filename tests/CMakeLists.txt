find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(sluice_tests ${test_sources})
add_dependencies(sluice_tests sluice_program)
target_include_directories(sluice_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sluice_tests PRIVATE sluice sluice_internal GTest::gmock OpenSSL::Crypto
                                           nlohmann_json::nlohmann_json)
sluice_unite_folders(sluice_tests ${test_sources})
# Tests take longer to optimise than to run.
target_compile_options(sluice_tests PRIVATE -O0)

find_path(CUDA_INCLUDE_DIR cuda.h HINTS $ENV{CUDA_PATH}/include /usr/local/cuda/include)
if(CUDA_INCLUDE_DIR)
  # After the system's folders, so that the toolkit's OpenCL headers do not replace those.
  target_compile_options(sluice_tests PRIVATE -idirafter${CUDA_INCLUDE_DIR})
endif()

gtest_discover_tests(sluice_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

# The miner's tests are in Python, whose packages judge its shares. scripts/test installs them.
add_test(NAME mining COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/pytest -q -rs -p no:cacheprovider
                             ${CMAKE_CURRENT_SOURCE_DIR}/mining)
set_tests_properties(mining PROPERTIES ENVIRONMENT SLUICE=$<TARGET_FILE:sluice_program> COST 1000)
