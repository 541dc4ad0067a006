// y = A x, with A in compressed sparse rows.
kernel void spmv(global float* y, global const uint* starts, global const uint* columns,
                 global const float* values, global const float* x) {
  const uint row = get_global_id(0), first = starts[row], end = starts[row + 1];
  float sum = 0;
  global const uint* column = columns + first;
  global const float* value = values + first;
  for (uint left = end - first; left > 0; left--) sum += *value++ * x[*column++];
  y[row] = sum;
}
