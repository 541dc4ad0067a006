// NVIDIA's driver runs this although it does not list the extension.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halve(global half2* values) { values[get_global_id(0)] *= (half)0.5f; }
