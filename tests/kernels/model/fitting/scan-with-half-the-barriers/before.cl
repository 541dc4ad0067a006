#define GROUP 512

// The running sums within each work-group.
kernel void scan_blocks(global uint* out, global const uint* in) {
  local uint sums[GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  uint sum = in[i];
  for (uint gap = 1; gap < GROUP; gap *= 2) {
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= gap) sum += sums[item - gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;
}
