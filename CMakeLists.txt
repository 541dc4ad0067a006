cmake_minimum_required(VERSION 3.25)
project(clgauge VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Benchmarking, device profiling and tuning for OpenCL")

option(CLGAUGE_BUILD_TESTS "Build the tests" OFF)
option(CLGAUGE_BUILD_PROGRAM "Build the clgauge program" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_UNITY_BUILD "Compile each folder as one file, which is several times faster" ON)
option(CLGAUGE_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/FindLibraries.cmake)
include(cmake/Targets.cmake)

# A folder may use only those before it.
set(library_folders core stats expr opencl spec results measure worker search fixture tune)

add_library(clgauge_interface INTERFACE)
target_compile_features(clgauge_interface INTERFACE cxx_std_20)
target_include_directories(clgauge_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(clgauge_interface INTERFACE OpenCL::OpenCL benchmark::benchmark)
target_compile_definitions(clgauge_interface INTERFACE
  CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_MINIMUM_OPENCL_VERSION=110 CL_HPP_ENABLE_EXCEPTIONS=)

add_library(clgauge STATIC)
add_library(clgauge::clgauge ALIAS clgauge)
target_link_libraries(clgauge PUBLIC clgauge_interface PRIVATE fmt::fmt)
foreach(folder IN LISTS library_folders)
  clgauge_add_folder(clgauge_${folder} src/clgauge/${folder})
  target_sources(clgauge PRIVATE $<TARGET_OBJECTS:clgauge_${folder}>)
endforeach()
clgauge_optimise_lightly(clgauge_worker clgauge_fixture clgauge_tune)
target_compile_definitions(clgauge_core PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")

add_library(clgauge_main STATIC src/clgauge/main/main.cpp)
add_library(clgauge::main ALIAS clgauge_main)
target_link_libraries(clgauge_main PUBLIC clgauge)

# Only the program and the tests use these, so the installed library needs neither zlib nor Boost.
if(CLGAUGE_BUILD_PROGRAM OR CLGAUGE_BUILD_TESTS)
  clgauge_add_folder(clgauge_compare src/clgauge/compare)
  target_link_libraries(clgauge_compare PRIVATE Boost::headers ZLIB::ZLIB)
  clgauge_add_folder(clgauge_report src/clgauge/report)
  clgauge_add_folder(clgauge_exchange src/clgauge/exchange)
  add_library(clgauge_tools STATIC)
  target_link_libraries(clgauge_tools PUBLIC clgauge PRIVATE clgauge_compare clgauge_report clgauge_exchange)
endif()

if(CLGAUGE_BUILD_PROGRAM)
  clgauge_add_folder(clgauge_bench bench)
  clgauge_embed(clgauge_bench embedded_kernels.inc kernels/*.cl)
  clgauge_add_folder(clgauge_cli src/clgauge/cli)
  add_executable(clgauge_program src/clgauge/mpi/without_mpi.cpp)
  clgauge_apply_settings(clgauge_program)
  set_target_properties(clgauge_program PROPERTIES OUTPUT_NAME clgauge)
  target_link_libraries(clgauge_program PRIVATE clgauge_cli clgauge_bench clgauge_tools clgauge)
  include(cmake/Page.cmake)
  include(cmake/Trace.cmake)
  clgauge_optimise_lightly(clgauge_cli clgauge_exchange clgauge_trace)
  include(cmake/Mpi.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Fuzz.cmake)
endif()

if(CLGAUGE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(CLGAUGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  target_link_libraries(compare_tests PRIVATE clgauge_tools)
endif()
