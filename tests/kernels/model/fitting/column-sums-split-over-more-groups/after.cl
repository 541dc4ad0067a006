// Sums each column within slices of the given height.
kernel void sum_columns(global float* sums, global const float* a, uint height, uint columns) {
  const uint column = get_global_id(0), slice = get_global_id(1);
  float sum = 0;
  for (uint row = 0; row < height; row++) sum += a[(slice * height + row) * columns + column];
  sums[slice * columns + column] = sum;
}
