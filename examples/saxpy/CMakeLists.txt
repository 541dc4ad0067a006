cmake_minimum_required(VERSION 3.25)
project(saxpy CXX)

find_package(clgauge REQUIRED)
add_executable(saxpy saxpy.cpp)
target_link_libraries(saxpy PRIVATE clgauge::main)
