#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Multiplies a vector by a sparse matrix that is stored as nine diagonals.
kernel void diagonals(global float* out, global const float* x, global const double* values, global const int* offsets, int n) {
  const int row = get_global_id(0);
  double sum = 0;
  for (int d = 0; d < 9; d++) sum += values[d * n + row] * x[clamp(row + offsets[d], 0, n - 1)];
  out[row] = sum;
}
