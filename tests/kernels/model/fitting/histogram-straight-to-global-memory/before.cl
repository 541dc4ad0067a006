#define BINS 4096

kernel void histogram(global uint* counts, global const uint* levels, uint n) {
  local uint bins[BINS];
  for (uint b = get_local_id(0); b < BINS; b += get_local_size(0)) bins[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[levels[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint b = get_local_id(0); b < BINS; b += get_local_size(0)) atomic_add(&counts[b], bins[b]);
}
