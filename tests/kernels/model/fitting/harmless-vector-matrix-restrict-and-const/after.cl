// y = x A, with A stored by rows.
kernel void vecmat(global float* restrict y, global const float* restrict x, global const float* restrict a,
                   uint rows, uint columns) {
  const uint column = get_global_id(0);
  float sum = 0;
  for (uint row = 0; row < rows; row++) sum += x[row] * a[row * columns + column];
  y[column] = sum;
}
