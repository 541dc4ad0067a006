// Moves rows of 256 floats. The targets are a permutation.
kernel void scatter_rows(global float4* out, global const float4* in, global const uint* targets) {
  const uint i = get_global_id(0);
  out[targets[i / 64] * 64 + i % 64] = in[i];
}
