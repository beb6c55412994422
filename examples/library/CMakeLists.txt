# Builds against an installed sluice:
#   cmake -S examples/library -B /tmp/hello -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/hello
cmake_minimum_required(VERSION 3.22)
project(hello LANGUAGES CXX)

find_package(sluice 0.1 REQUIRED)
add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE sluice::sluice)
