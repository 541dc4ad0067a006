#define GROUP 128

// The electric potential at each probe. A charge's size is in w.
kernel void potential(global float* out, global const float4* probes, global const float4* charges, uint m) {
  local float4 near[GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  const float3 probe = probes[i].xyz;
  float sum = 0;
  for (uint first = 0; first < m; first += GROUP) {
    near[item] = charges[first + item];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < GROUP; k++) {
      const float3 d = near[k].xyz - probe;
      sum += near[k].w * rsqrt(dot(d, d) + 1e-4f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;
}
