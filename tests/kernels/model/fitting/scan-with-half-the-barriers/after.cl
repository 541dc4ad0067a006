#define GROUP 512

// The running sums within each work-group.
kernel void scan_blocks(global uint* out, global const uint* in) {
  local uint sums[2][GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  uint sum = in[i];
  for (uint gap = 1, side = 0; gap < GROUP; gap *= 2, side ^= 1) {
    sums[side][item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= gap) sum += sums[side][item - gap];
  }
  out[i] = sum;
}
