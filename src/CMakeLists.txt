include(${PROJECT_SOURCE_DIR}/cmake/CpuKernels.cmake)

# Files are found by where they lie and how they are named; docs/architecture.md has the rules.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|python)/[^/]*$|/cpu_(vectors|sha_ni|aes).cpp$")
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *.h *.cuh *.cl *.html)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)

set(embed_script ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${kernel_files}"
          -DOUTPUT=embedded_files.cpp -P ${embed_script}
  DEPENDS ${kernel_files} ${embed_script}
  COMMENT "Embedding the kernels' source"
  VERBATIM)

add_library(sluice STATIC ${library_sources} embedded_files.cpp)
add_library(sluice::sluice ALIAS sluice)
target_compile_features(sluice PUBLIC cxx_std_20)
target_include_directories(sluice PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(sluice PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")

# The references build light caches and verify hits, which takes minutes unoptimised.
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
set_source_files_properties(${reference_sources} PROPERTIES COMPILE_OPTIONS -O2)

# What the library, the program and the tests need in order to use the headers under src/.
add_library(sluice_internal INTERFACE)
target_include_directories(sluice_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(sluice_internal SYSTEM INTERFACE ${FMT_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR})
target_compile_options(sluice_internal INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                                 -Wsign-conversion $<$<BOOL:${SLUICE_WERROR}>:-Werror>)
target_link_libraries(sluice PRIVATE $<BUILD_INTERFACE:sluice_internal>
                                     $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                                     Threads::Threads ${CMAKE_DL_LIBS} OpenSSL::SSL)
target_include_directories(sluice SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
sluice_add_cpu_kernels(sluice)

list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(sluice_commands STATIC ${cli_sources})
target_include_directories(sluice_commands SYSTEM PRIVATE ${CLI11_INCLUDE_DIR} ${TOML_INCLUDE_DIR})
target_link_libraries(sluice_commands PUBLIC sluice sluice_internal nlohmann_json::nlohmann_json)

add_executable(sluice_program cli/main.cpp)
set_target_properties(sluice_program PROPERTIES OUTPUT_NAME sluice)
target_link_libraries(sluice_program PRIVATE sluice_commands)

sluice_unite_folders(sluice ${library_sources})
sluice_unite_folders(sluice_commands ${cli_sources})
