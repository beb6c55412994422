# Builds each cpu_KIND.cpp under src/ with the flags that its instructions need. No other
# file gets those flags, so the program starts on any CPU of its family.

function(sluice_add_cpu_kernel library name kind)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "LANES" "FLAGS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cpu_${kind}.cpp)
  add_library(sluice_${name} OBJECT ${sources})
  target_link_libraries(sluice_${name} PRIVATE sluice_internal)
  # Unrolled, the kernels would take a quarter of an hour to compile with sanitizers.
  target_compile_options(sluice_${name} PRIVATE ${arg_FLAGS}
                                                $<IF:$<CONFIG:Debug>,-O1$<SEMICOLON>-DSLUICE_KEEP_LOOPS,-O2>)
  if(arg_LANES)
    target_compile_definitions(sluice_${name} PRIVATE SLUICE_INSTRUCTION_SET=${name}
                                                      SLUICE_LANES=${arg_LANES})
  endif()
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:sluice_${name}>)
endfunction()

function(sluice_add_cpu_kernels library)
  sluice_add_cpu_kernel(${library} portable vectors LANES 4)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    sluice_add_cpu_kernel(${library} avx2 vectors LANES 8 FLAGS -mavx2 -mbmi -mbmi2)
    sluice_add_cpu_kernel(${library} avx512 vectors LANES 16 FLAGS -mavx512f -mbmi -mbmi2)
    sluice_add_cpu_kernel(${library} sha_ni sha_ni FLAGS -msse4.1 -msha)
    sluice_add_cpu_kernel(${library} aes_ni aes FLAGS -mssse3 -maes)
    sluice_add_cpu_kernel(${library} vaes256 aes FLAGS -mavx2 -maes -mvaes)
    sluice_add_cpu_kernel(${library} vaes512 aes FLAGS -mavx512bw -maes -mvaes)
  endif()
endfunction()
