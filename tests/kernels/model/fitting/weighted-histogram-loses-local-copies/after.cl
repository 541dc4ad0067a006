#define KINDS 4

kernel void weigh_kinds(global uint* totals, global const uchar* kinds, global const uchar* weights, uint n) {
  local uint bins[KINDS];
  const uint item = get_local_id(0);
  if (item < KINDS) bins[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(&bins[kinds[i]], weights[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < KINDS) atomic_add(&totals[item], bins[item]);
}
