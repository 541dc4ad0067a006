#define GROUP 128

// The velocity that m vortices (x, y, strength, squared core radius) induce at each probe.
kernel void induce(global float2* velocity, global const float2* probes, global const float4* vortices, uint m) {
  local float4 tile[GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  const float2 here = probes[i];
  float2 sum = 0;
  for (uint first = 0; first < m; first += GROUP) {
    tile[item] = vortices[first + item];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < GROUP; j++) {
      const float4 other = tile[j];
      const float2 d = here - other.xy;
      sum += d * (other.z * native_rsqrt(mad(d.x, d.x, mad(d.y, d.y, other.w))));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  velocity[i] = (float2)(-sum.y, sum.x);
}
