// 32 work-items share a row.
kernel void matvec(global float* y, global const float* a, global const float* x, uint columns) {
  local float part[128];
  const uint item = get_local_id(0), lane = item % 32, row = get_global_id(0) / 32;
  float sum = 0;
  for (uint k = lane; k < columns; k += 32) sum += a[row * columns + k] * x[k];
  part[item] = sum;
  for (uint width = 16; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < width) part[item] += part[item + width];
  }
  if (lane == 0) y[row] = part[item];
}
