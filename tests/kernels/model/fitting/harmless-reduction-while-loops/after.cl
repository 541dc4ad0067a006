kernel void sum(global float* sums, global const float* in, uint n) {
  local float part[256];
  const uint item = get_local_id(0);
  float total = 0;
  uint i = get_global_id(0);
  while (i < n) {
    total += in[i];
    i += get_global_size(0);
  }
  part[item] = total;
  uint width = 256;
  while (width > 1) {
    width >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) part[item] += part[item + width];
  }
  if (item == 0) sums[get_group_id(0)] = part[0];
}
