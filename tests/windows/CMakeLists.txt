# The C++ tests that run under Wine: the engine's own, and those of what only Windows has.
set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)

add_executable(sluice_tests)
sluice_add_sources(sluice_tests
  ../core/range_test.cpp
  ../core/values_test.cpp
  ../engine/datasets_test.cpp
  ../engine/goals_test.cpp
  ../engine/loop_test.cpp
  ../engine/range_tracker_test.cpp
  ../engine/recovery_test.cpp
  ../engine/specialiser_test.cpp
  ../support/scratch.cpp
  ../support/scripted.cpp
  nvrtc_test.cpp
  platform_test.cpp
)
target_include_directories(sluice_tests PRIVATE ..)
target_link_libraries(sluice_tests PRIVATE sluice sluice_internal gmock_main
                                           nlohmann_json::nlohmann_json)
target_compile_options(sluice_tests PRIVATE -O0)

add_executable(compiler_bridge compiler_bridge.cpp)
target_link_libraries(compiler_bridge PRIVATE sluice sluice_internal)
set_target_properties(compiler_bridge PROPERTIES OUTPUT_NAME gcc
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test tools")
file(COPY ${WINDOWS_ROOT}/Library/bin/libcrypto-3-x64.dll DESTINATION "${PROJECT_BINARY_DIR}/test tools")
