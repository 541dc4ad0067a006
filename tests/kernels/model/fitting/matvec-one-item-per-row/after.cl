kernel void matvec(global float* y, global const float* a, global const float* x, uint columns) {
  const uint row = get_global_id(0);
  float sum = 0;
  for (uint k = 0; k < columns; k++) sum += a[row * columns + k] * x[k];
  y[row] = sum;
}
