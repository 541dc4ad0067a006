// y = x A, with A stored by rows.
kernel void vecmat(global float* y, global float* x, global float* a, uint rows, uint columns) {
  uint column = get_global_id(0);
  float sum = 0;
  for (uint row = 0; row < rows; row++) sum += x[row] * a[row * columns + column];
  y[column] = sum;
}
