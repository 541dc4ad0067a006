// One step of a bitonic merge: puts in order the keys that are gap apart.
kernel void merge_step(global uint* keys, uint gap) {
  const uint i = get_global_id(0), low = 2 * i - (i & (gap - 1));
  const uint a = keys[low], b = keys[low + gap];
  keys[low] = min(a, b);
  keys[low + gap] = max(a, b);
}
