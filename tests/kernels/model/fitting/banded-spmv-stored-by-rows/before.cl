#define DIAGONALS 32

// y = A x, for a sparse A that is stored as a few diagonals.
kernel void spmv(global float* y, global const float* values, constant uint* offsets, global const float* x,
                 uint n) {
  const uint row = get_global_id(0);
  float sum = 0;
  for (uint d = 0; d < DIAGONALS; d++) sum += values[d * n + row] * x[row + offsets[d]];
  y[row] = sum;
}
