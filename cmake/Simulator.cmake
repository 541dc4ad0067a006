# The module behind check, explain and ab --simulate. The program loads it on demand, and so needs no Oclgrind.
option(CLGAUGE_SIMULATOR "Build the simulator's module, if Oclgrind is found" ON)
if(NOT CLGAUGE_SIMULATOR)
  return()
endif()

# Oclgrind 21.10 is built on LLVM 14, and a plugin must use the same.
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
find_library(OCLGRIND_LIBRARY oclgrind)
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
find_path(LLVM14_INCLUDE_DIR llvm/IR/Module.h PATHS /usr/lib/llvm-14/include NO_DEFAULT_PATH)
find_library(LLVM14_LIBRARY LLVM-14 PATHS /usr/lib/llvm-14/lib)
if(NOT (OCLGRIND_INCLUDE_DIR AND OCLGRIND_LIBRARY AND OCLGRIND_DRIVER AND LLVM14_INCLUDE_DIR AND LLVM14_LIBRARY))
  return()
endif()

clgauge_add_injected_library(clgauge_simulator src/clgauge/simulate/module)
target_include_directories(clgauge_simulator SYSTEM PRIVATE ${OCLGRIND_INCLUDE_DIR} ${LLVM14_INCLUDE_DIR})
target_link_libraries(clgauge_simulator PRIVATE ${OCLGRIND_LIBRARY} ${LLVM14_LIBRARY})
target_compile_definitions(clgauge_simulator PRIVATE CLGAUGE_OCLGRIND_DRIVER="${OCLGRIND_DRIVER}")
# Oclgrind has no type information. entry.cpp says why it needs private members.
target_compile_options(clgauge_simulator PRIVATE -fno-rtti -fno-access-control)
# Oclgrind finds the loaded module by this name. Its list of plugins could not hold a path with a colon.
target_link_options(clgauge_simulator PRIVATE LINKER:-soname,libclgauge_simulator.so)
