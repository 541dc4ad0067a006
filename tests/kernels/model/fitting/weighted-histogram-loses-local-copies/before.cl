#define KINDS 4

kernel void weigh_kinds(global uint* totals, global const uchar* kinds, global const uchar* weights, uint n) {
  local uint bins[KINDS][32];
  const uint item = get_local_id(0);
  if (item < KINDS * 32) bins[item / 32][item % 32] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_add(&bins[kinds[i]][item % 32], weights[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < KINDS) {
    uint sum = 0;
    for (uint copy = 0; copy < 32; copy++) sum += bins[item][copy];
    atomic_add(&totals[item], sum);
  }
}
