#define PIVOTS 64

// The place of each query in a sorted list whose length is a power of two. The first steps use pivots in local memory.
kernel void search(global uint* out, global const uint* sorted, global const uint* queries, uint m, local uint* staged) {
  const uint i = get_global_id(0), query = queries[i], gap = m / PIVOTS;
  for (uint k = get_local_id(0); k < PIVOTS; k += get_local_size(0)) staged[k] = sorted[k * gap];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint at = 0;
  for (uint step = PIVOTS / 2; step > 0; step /= 2)
    if (staged[at + step] <= query) at += step;
  at *= gap;
  for (uint step = gap / 2; step > 0; step /= 2)
    if (sorted[at + step] <= query) at += step;
  out[i] = at;
}
