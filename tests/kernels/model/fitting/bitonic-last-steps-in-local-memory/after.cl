// One step of a bitonic merge: puts in order the keys that are gap apart.
kernel void merge_step(global uint* keys, uint gap) {
  const uint i = get_global_id(0), low = 2 * i - (i & (gap - 1));
  const uint a = keys[low], b = keys[low + gap];
  keys[low] = min(a, b);
  keys[low + gap] = max(a, b);
}

// The steps with gaps of 256 and less.
kernel void merge_block(global uint* keys) {
  local uint block[512];
  const uint item = get_local_id(0), first = get_group_id(0) * 512;
  block[item] = keys[first + item];
  block[item + 256] = keys[first + item + 256];
  for (uint gap = 256; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint low = 2 * item - (item & (gap - 1));
    const uint a = block[low], b = block[low + gap];
    block[low] = min(a, b);
    block[low + gap] = max(a, b);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[first + item] = block[item];
  keys[first + item + 256] = block[item + 256];
}
