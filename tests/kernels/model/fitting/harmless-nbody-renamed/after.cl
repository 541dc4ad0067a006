// The pull of m heavy bodies on each light one. A body's mass is in w.
kernel void gravity(global float4* out, global const float4* p, global const float4* q, uint m) {
  float3 pull = 0;
  const uint body = get_global_id(0);
  const float3 position = p[body].xyz;
  for (uint other = 0; other < m; other++) {
    const float4 source = q[other];
    const float3 towards = source.xyz - position;
    const float squared = dot(towards, towards) + 0.01f;
    const float inverse = rsqrt(squared);
    const float strength = source.w * inverse * inverse * inverse;
    pull += towards * strength;
  }
  out[body] = (float4)(pull, 0);
}
