float3 slope(float3 p) {
  return (float3)(10 * (p.y - p.x), p.x * (28 - p.z) - p.y, p.x * p.y - 2.6666667f * p.z);
}

// An ensemble of Lorenz systems, stepped by the midpoint rule.
kernel void lorenz(global float4* out, global const float4* in, float dt, uint steps) {
  const uint i = get_global_id(0);
  const float4 start = in[i];
  float3 p = start.xyz;
  for (uint s = steps; s > 0; --s) p += dt * slope(p + dt / 2 * slope(p));
  out[i] = (float4)(p, start.w);
}
