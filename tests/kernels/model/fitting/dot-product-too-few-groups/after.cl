kernel void dot_product(global float* sums, global const float* a, global const float* b, uint n) {
  local float part[256];
  const uint item = get_local_id(0);
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  part[item] = sum;
  for (uint width = 128; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) part[item] += part[item + width];
  }
  if (item == 0) sums[get_group_id(0)] = part[0];
}
