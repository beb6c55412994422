# The headers in this folder are portable. Each operating system implements them in a subfolder.
sluice_add_sources(sluice replace_file.cpp utc_time.cpp)

set(linux
  c_compiler.cpp
  child_process.cpp
  cpu_model.cpp
  crash_guard.cpp
  driver_libraries.cpp
  environment.cpp
  file_lock.cpp
  files.cpp
  host.cpp
  network.cpp
  process.cpp
  program_start.cpp
  shared_library.cpp
  signals.cpp
  temp_dir.cpp
  terminal.cpp
)
set(windows ${linux} access_rights.cpp spawn.cpp utf8_paths.cpp win32.cpp)
list(APPEND linux control_groups.cpp)
list(TRANSFORM linux PREPEND linux/)
list(TRANSFORM windows PREPEND windows/)

if(WIN32)
  sluice_add_sources(sluice ${windows})
  # Asio needs the two libraries of sockets. The version is that of Windows 10.
  target_link_libraries(sluice PRIVATE ws2_32 mswsock)
  target_compile_definitions(sluice_internal INTERFACE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
  # utf8_paths.cpp replaces this function of the C++ library.
  target_link_options(sluice INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
else()
  sluice_add_sources(sluice ${linux})
  target_link_libraries(sluice PRIVATE CpuFeatures::cpu_features)
  sluice_list_windows_sources(${windows})
endif()
