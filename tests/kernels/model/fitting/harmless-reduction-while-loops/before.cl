kernel void sum(global float* sums, global const float* in, uint n) {
  local float part[256];
  const uint item = get_local_id(0);
  float total = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) total += in[i];
  part[item] = total;
  for (uint width = 128; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) part[item] += part[item + width];
  }
  if (item == 0) sums[get_group_id(0)] = part[0];
}
