set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_PACKAGE_CONTACT ${PROJECT_NAME} CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME clgauge)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The clgauge program, and the C++ library for benchmarks of your own.")
# What the headers include and the static library links. dpkg-shlibdeps adds what the program needs.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS
  "libbenchmark-dev (>= 1.7), libfmt-dev, ocl-icd-opencl-dev | opencl-dev, opencl-clhpp-headers")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, clgauge-simulator")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS clgauge-mpi)

set(CPACK_DEBIAN_MPI_PACKAGE_NAME clgauge-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets clgauge tune share one search among the ranks of an MPI job.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "clgauge (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)

set(CPACK_DEBIAN_SIMULATOR_PACKAGE_NAME clgauge-simulator)
set(CPACK_DEBIAN_SIMULATOR_DESCRIPTION "Lets clgauge check, explain and compare kernels without a GPU.")
set(CPACK_DEBIAN_SIMULATOR_PACKAGE_DEPENDS "clgauge (= ${PROJECT_VERSION}), oclgrind")

include(CPack)
