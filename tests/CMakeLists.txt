if(WIN32)
  add_subdirectory(windows)
  return()
endif()
sluice_list_windows_sources(windows/compiler_bridge.cpp windows/nvrtc_test.cpp windows/platform_test.cpp)

find_package(GTest REQUIRED)
include(GoogleTest)

set(SLUICE_UNITY ON) # Each file alone would compile GoogleTest's headers again.
add_executable(sluice_tests main.cpp)
add_subdirectory(algorithm)
add_subdirectory(backend)
add_subdirectory(cli)
add_subdirectory(core)
add_subdirectory(engine)
add_subdirectory(mining)
add_subdirectory(platform)
add_subdirectory(release)
add_subdirectory(support)
add_subdirectory(tune)
add_dependencies(sluice_tests sluice_program)
target_include_directories(sluice_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# Before glibc 2.34, forkpty is in libutil.
target_link_libraries(sluice_tests PRIVATE sluice_commands GTest::gmock OpenSSL::Crypto util)
target_compile_definitions(sluice_tests PRIVATE SLUICE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
# Optimising the tests would take longer than running them.
target_compile_options(sluice_tests PRIVATE -O0)

find_path(CUDA_INCLUDE_DIR cuda.h HINTS $ENV{CUDA_PATH}/include /usr/local/cuda/include)
if(CUDA_INCLUDE_DIR)
  # This folder is searched last, so that the toolkit's OpenCL headers do not hide the system's.
  target_compile_options(sluice_tests PRIVATE -idirafter${CUDA_INCLUDE_DIR})
endif()

gtest_discover_tests(sluice_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 600 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 600)

# The other tests are in Python, so that independent Python packages can check the results.
# scripts/python-tools installs those.
set(suites mining program)
if(SLUICE_PYTHON)
  list(APPEND suites python release)
endif()
foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/pytest -q
                                 ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  set_tests_properties(${suite} PROPERTIES COST 1000 ENVIRONMENT
                       "SLUICE=$<TARGET_FILE:sluice_program>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endforeach()

# The fuzz targets get their main function from libFuzzer, so other builds only compile them.
add_library(sluice_fuzz_targets OBJECT fuzz/targets.cpp)
target_link_libraries(sluice_fuzz_targets PUBLIC sluice_commands)
target_compile_options(sluice_fuzz_targets PRIVATE -O0)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES fuzzer-no-link)
  add_executable(sluice_fuzz)
  target_link_libraries(sluice_fuzz PRIVATE sluice_fuzz_targets -fsanitize=fuzzer)
  add_test(NAME fuzz COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz -runs=2000 -seed=1)
  # No fuzz target runs a kernel, and tracing their branches would slow the other tests.
  foreach(instruction_set portable ${SLUICE_INSTRUCTION_SETS})
    if(TARGET sluice_${instruction_set})
      target_compile_options(sluice_${instruction_set} PRIVATE -fno-sanitize=fuzzer-no-link)
    endif()
  endforeach()
endif()
