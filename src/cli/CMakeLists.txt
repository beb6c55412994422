add_library(sluice_commands STATIC)
sluice_add_sources(sluice_commands
  batch.cpp
  batch_line.cpp
  bench.cpp
  command.cpp
  command_line.cpp
  config.cpp
  console.cpp
  create2.cpp
  describe.cpp
  devices.cpp
  experiment_report.cpp
  explain.cpp
  flat_toml.cpp
  foreign_flags.cpp
  gpu_lists.cpp
  heat_map.cpp
  json.cpp
  log_file.cpp
  log_queue.cpp
  merge.cpp
  mine.cpp
  mine_options.cpp
  mining_log.cpp
  occupancy_report.cpp
  result_printer.cpp
  search_command.cpp
  searches.cpp
  selftest.cpp
  solve.cpp
  tune.cpp
  tune_report.cpp
)
target_link_libraries(sluice_commands PRIVATE Boost::headers CLI11::CLI11)
target_link_libraries(sluice_commands PUBLIC sluice sluice_internal nlohmann_json::nlohmann_json)

add_executable(sluice_program main.cpp)
set_target_properties(sluice_program PROPERTIES OUTPUT_NAME sluice)
target_link_libraries(sluice_program PRIVATE sluice_commands)
