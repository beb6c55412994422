# The functions with which each folder's CMakeLists.txt lists its files.

# Adds source files to a target. With SLUICE_UNITY, the files of one folder are compiled as one file,
# which more than halves the time of a build, so their private names must differ.
function(sluice_add_sources target)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder} group)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  target_sources(${target} PRIVATE ${paths})
  set_source_files_properties(${paths} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(
    ${target} PROPERTIES UNITY_BUILD ${SLUICE_UNITY} UNITY_BUILD_MODE GROUP
                         UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Lists sources that only the build for Windows compiles, so that scripts/check-sources knows them.
function(sluice_list_windows_sources)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder}_for_windows name)
  add_custom_target(${name} SOURCES ${ARGN})
endfunction()

# Embeds files in the library as text, for embedded_file() to return.
function(sluice_embed)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  set_property(TARGET sluice APPEND PROPERTY SLUICE_EMBEDDED_FILES ${paths})
endfunction()

# Compiles a CPU kernel once for each of the instruction sets that follow its name. Those that the
# target processor lacks are left out. CpuKernels.cmake defines the sets.
function(sluice_add_cpu_kernel file)
  cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE path)
  foreach(instruction_set IN LISTS ARGN)
    if(TARGET sluice_${instruction_set})
      target_sources(sluice_${instruction_set} PRIVATE ${path})
    elseif(NOT instruction_set IN_LIST SLUICE_INSTRUCTION_SETS)
      message(FATAL_ERROR "${file} names the unknown instruction set ${instruction_set}")
    endif()
  endforeach()
endfunction()

# Keeps GCC 14 and later from reordering a file's instructions, which makes some kernels slower.
function(sluice_keep_instruction_order file)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
    set_source_files_properties(${file} TARGET_DIRECTORY sluice PROPERTIES COMPILE_OPTIONS -fno-schedule-insns2)
  endif()
endfunction()

# Makes a CPU kernel work on several vectors side by side. That speeds up a hash in which each
# operation waits for the one before.
function(sluice_interleave file vectors)
  set_source_files_properties(${file} TARGET_DIRECTORY sluice PROPERTIES
                              COMPILE_OPTIONS "-DSLUICE_INTERLEAVE=${vectors};-Wno-psabi")
endfunction()

# Adds the CPU kernels of a hash whose folder has rounds.kernel.h and helper.c, and embeds those two.
# INTERLEAVE is as for sluice_interleave.
function(sluice_add_compression_hash)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "INTERLEAVE" "")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(kernel ${CMAKE_CURRENT_BINARY_DIR}/cpu_vectors.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/src/algorithm/compression_cpu.cpp.in ${kernel} @ONLY)
  sluice_add_cpu_kernel(${kernel} portable avx2 avx512)
  if(arg_INTERLEAVE)
    sluice_interleave(${kernel} ${arg_INTERLEAVE})
  endif()
  sluice_embed(helper.c rounds.kernel.h)
endfunction()
