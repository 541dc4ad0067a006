#define GROUP 256

// The inclusive prefix sums of each block.
kernel void block_scan(global uint* out, global const uint* in) {
  local uint sums[GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  uint sum = in[i];
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint by = 1; by < GROUP; by <<= 1) {
    if (item >= by) sum += sums[item - by];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;
}
