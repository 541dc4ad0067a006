// The pull of m heavy bodies on each light one. A body's mass is in w.
kernel void gravity(global float4* out, global const float4* p, global const float4* q, uint m) {
  const uint i = get_global_id(0);
  const float3 a = p[i].xyz;
  float3 f = 0;
  for (uint j = 0; j < m; j++) {
    const float4 b = q[j];
    const float3 d = b.xyz - a;
    const float r = rsqrt(dot(d, d) + 0.01f);
    f += d * (b.w * r * r * r);
  }
  out[i] = (float4)(f, 0);
}
