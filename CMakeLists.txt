cmake_minimum_required(VERSION 3.25)
project(clgauge VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Benchmarking, device profiling and tuning for OpenCL")

option(CLGAUGE_BUILD_TESTS "Build the tests" OFF)
option(CLGAUGE_BUILD_PROGRAM "Build the clgauge program" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_UNITY_BUILD "Compile several folders as one file, which is several times faster" ON)
option(CLGAUGE_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/FindLibraries.cmake)
include(cmake/Targets.cmake)

add_library(clgauge_interface INTERFACE)
target_compile_features(clgauge_interface INTERFACE cxx_std_20)
target_include_directories(clgauge_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(clgauge_interface INTERFACE OpenCL::OpenCL benchmark::benchmark)
target_compile_definitions(clgauge_interface INTERFACE
  CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_MINIMUM_OPENCL_VERSION=110 CL_HPP_ENABLE_EXCEPTIONS=)

add_library(clgauge STATIC)
add_library(clgauge::clgauge ALIAS clgauge)
target_link_libraries(clgauge PUBLIC clgauge_interface PRIVATE fmt::fmt)
clgauge_add_unit(clgauge_measuring expr measure search stats)
clgauge_add_unit(clgauge_data formats infer opencl results spec)
clgauge_embed(clgauge_data embedded_c_lookup.inc src/clgauge/formats/assets/*.h)
clgauge_add_unit(clgauge_base core device os source text)
clgauge_add_unit(clgauge_control fixture render/text tune tune/execution tune/loop tune/persistence worker)
clgauge_optimise_at(-O1 clgauge_data clgauge_base)
# It only prints, or waits for workers and files.
clgauge_optimise_at(-Og clgauge_control)
foreach(unit measuring data base control)
  target_sources(clgauge PRIVATE $<TARGET_OBJECTS:clgauge_${unit}>)
endforeach()
include(GNUInstallDirs)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/clgauge)
target_compile_definitions(clgauge_base PRIVATE
  CLGAUGE_VERSION="${PROJECT_VERSION}" CLGAUGE_LIBRARY_FOLDER="${library_folder}")

add_library(clgauge_main STATIC src/clgauge/main/main.cpp)
add_library(clgauge::main ALIAS clgauge_main)
target_link_libraries(clgauge_main PUBLIC clgauge)

# Only the program and the tests use these, so the installed library needs neither zlib nor Boost.
if(CLGAUGE_BUILD_PROGRAM OR CLGAUGE_BUILD_TESTS)
  clgauge_add_unit(clgauge_tools compare formats/gzip formats/tuners)
  target_link_libraries(clgauge_tools PRIVATE Boost::headers ZLIB::ZLIB)
  clgauge_optimise_at(-O1 clgauge_tools)
endif()

if(CLGAUGE_BUILD_PROGRAM)
  # Ninja starts them in this order, and the longer one should not be left to run alone.
  clgauge_add_unit(clgauge_commands cli render/html simulate trace/host)
  clgauge_embed(clgauge_commands embedded_profile.inc results/nvidia-h100.json)
  clgauge_embed(clgauge_commands embedded_assets.inc src/clgauge/render/html/assets/*)
  clgauge_optimise_at(-Og clgauge_commands)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
  add_library(clgauge_bench OBJECT ${bench_sources})
  clgauge_apply_settings(clgauge_bench)
  clgauge_embed(clgauge_bench embedded_kernels.inc kernels/*.cl)
  add_executable(clgauge_program src/clgauge/mpi/without_mpi.cpp)
  clgauge_apply_settings(clgauge_program)
  set_target_properties(clgauge_program PROPERTIES OUTPUT_NAME clgauge)
  # The linker keeps the first copy of a template, so the most optimised units come first.
  target_link_libraries(clgauge_program PRIVATE
    clgauge_measuring clgauge_bench clgauge_data clgauge_tools clgauge_base clgauge_control clgauge_commands clgauge)
  include(cmake/Trace.cmake)
  include(cmake/Simulator.cmake)
  include(cmake/Mpi.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Fuzz.cmake)
endif()

if(SKBUILD)
  include(cmake/Wheel.cmake)
elseif(CLGAUGE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(CLGAUGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  target_link_libraries(compare_tests PRIVATE clgauge_tools)
endif()
