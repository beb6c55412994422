sluice_add_sources(sluice_tests
  datasets_test.cpp
  goals_test.cpp
  loop_test.cpp
  range_tracker_test.cpp
  recovery_test.cpp
  specialiser_test.cpp
)
