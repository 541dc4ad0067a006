// Moves blocks of 32 values to their new places, with a scale.
kernel void scatter_blocks(global float* out, global const float* in, global const uint* places, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) out[places[i / 32] * 32 + i % 32] = 0.5f * in[i];
}
