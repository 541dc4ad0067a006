kernel void histogram(global uint* counts, global const uint* levels, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&counts[levels[i]]);
}
