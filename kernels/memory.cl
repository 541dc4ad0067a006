// A work-group sums one contiguous block, so that neighbouring work-items load neighbouring vectors.
kernel void read_sum(global float* restrict sums, global const float4* restrict in) {
  const size_t size = get_local_size(0);
  const size_t first = get_group_id(0) * size * LOADS + get_local_id(0);
  float4 sum = 0;
#pragma unroll
  for (uint load = 0; load < LOADS; load++) sum += in[first + load * size];
  sums[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}

kernel void copy(global float4* restrict out, global const float4* restrict in) {
  const size_t i = get_global_id(0);
  out[i] = in[i];
}

kernel void triad(global float4* restrict a, global const float4* restrict b, global const float4* restrict c,
                  float scale) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + scale * c[i];
}
