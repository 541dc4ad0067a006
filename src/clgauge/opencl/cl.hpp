#pragma once

// OpenCL-CLHPP as clgauge is built with it. The CMake target sets the same for every file that links it:
// two settings in one program would mix two versions of CLHPP's inline functions.

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
// We need 1.2, but CLHPP 2023.02 does not compile with a minimum of 120 and a later target.
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif
#ifndef CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_ENABLE_EXCEPTIONS
#endif

#include <CL/opencl.hpp>
