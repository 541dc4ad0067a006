#define GROUP 256
#define STAGE(by)                                    \
  sum += item >= (by) ? sums[item - (by)] : 0;       \
  barrier(CLK_LOCAL_MEM_FENCE);                      \
  sums[item] = sum;                                  \
  barrier(CLK_LOCAL_MEM_FENCE);

// The inclusive prefix sums of each block.
kernel void block_scan(global uint* out, global const uint* in) {
  local uint sums[GROUP];
  const int i = get_global_id(0), item = get_local_id(0);
  uint sum = in[i];
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  STAGE(1) STAGE(2) STAGE(4) STAGE(8)
  STAGE(16) STAGE(32) STAGE(64) STAGE(128)
  out[i] = sum;
}
