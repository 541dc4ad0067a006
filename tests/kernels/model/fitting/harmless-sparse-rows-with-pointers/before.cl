// y = A x, with A in compressed sparse rows.
kernel void spmv(global float* y, global const uint* starts, global const uint* columns,
                 global const float* values, global const float* x) {
  const uint row = get_global_id(0), first = starts[row], end = starts[row + 1];
  float sum = 0;
  for (uint k = first; k < end; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}
