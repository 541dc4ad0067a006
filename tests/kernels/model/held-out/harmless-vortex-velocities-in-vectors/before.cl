#define GROUP 128

// The velocity that m vortices (x, y, strength, squared core radius) induce at each probe.
kernel void induce(global float2* velocity, global const float2* probes, global const float4* vortices, uint m) {
  local float4 tile[GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  const float x = probes[i].x, y = probes[i].y;
  float u = 0, v = 0;
  for (uint first = 0; first < m; first += GROUP) {
    tile[item] = vortices[first + item];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < GROUP; j++) {
      const float dx = x - tile[j].x, dy = y - tile[j].y;
      const float scale = tile[j].z * native_rsqrt(dx * dx + (dy * dy + tile[j].w));
      u -= dy * scale;
      v += dx * scale;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  velocity[i] = (float2)(u, v);
}
