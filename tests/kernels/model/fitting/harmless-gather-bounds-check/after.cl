kernel void gather(global float* out, global const float* table, global const uint* index, uint n,
                   uint entries) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const uint at = index[i];
  out[i] = at < entries ? table[at] : 0;
}
