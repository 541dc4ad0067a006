find_package(GTest REQUIRED)

function(has_test_modules found python)
  execute_process(COMMAND ${python} -c "import jsonschema, numpy, pandas, pyopencl, pytest, scipy, selenium, yaml" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${found} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(CLGAUGE_TEST_PYTHON python3 VALIDATOR has_test_modules REQUIRED)

set(environment
  CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}
  # With no fault chosen, it only refuses released handles.
  OPENCL_LAYERS=${CMAKE_CURRENT_BINARY_DIR}/libfault_layer.so
  POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache
  LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt':print_suppressions=0
  # Tests crash kernels on purpose, and expect the plain signal.
  ASAN_OPTIONS=handle_segv=0:use_sigaltstack=0
  PYTHONDONTWRITEBYTECODE=1)

# One program for each folder of GoogleTest files.
file(GLOB unit_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM unit_files REPLACE "/.*" "" OUTPUT_VARIABLE unit_folders)
list(REMOVE_DUPLICATES unit_folders)
foreach(folder IN LISTS unit_folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  clgauge_apply_settings(${folder}_tests)
  target_include_directories(${folder}_tests PRIVATE .)
  target_compile_definitions(${folder}_tests PRIVATE CLGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising the tests would take longer than running them.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE clgauge GTest::gmock_main)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()

# Under the sanitizers, the tests of searches and statistics would take minutes without it.
target_compile_options(clgauge_measuring PRIVATE $<$<CONFIG:Debug>:-O1>)

# Programs that the Python tests run.
file(GLOB programs CONFIGURE_DEPENDS programs/*.cpp)
foreach(source IN LISTS programs ITEMS ${PROJECT_SOURCE_DIR}/examples/saxpy/saxpy.cpp)
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  clgauge_apply_settings(test_${name})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE clgauge::main)
  set_target_properties(test_${name} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF)
endforeach()

# Libraries that stand in for a driver's.
file(GLOB faults CONFIGURE_DEPENDS support/fault_layer/*.cpp)
add_library(fault_layer MODULE ${faults})
clgauge_apply_settings(fault_layer)
target_link_options(fault_layer PRIVATE LINKER:--as-needed LINKER:-z,nodelete)
add_library(fake_nvml MODULE support/fake_nvml.cpp)
clgauge_apply_settings(fake_nvml)

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "cli_" name ${name})
  add_test(NAME ${name} COMMAND ${CLGAUGE_TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endforeach()
# The longest start first, so that no core is left idle at the end.
set_tests_properties(cli_suite cli_tune cli_many_devices cli_resume cli_docs PROPERTIES COST 100)
set_tests_properties(cli_mutants PROPERTIES COST 200 PROCESSORS 2)
