// An ensemble of Lorenz systems, stepped by the midpoint rule.
kernel void lorenz(global float4* out, global const float4* in, float dt, uint steps) {
  const uint i = get_global_id(0);
  const float4 start = in[i];
  float x = start.x, y = start.y, z = start.z;
  const float h = 0.5f * dt;
  for (uint s = 0; s < steps; s++) {
    const float mx = x + h * (10 * (y - x));
    const float my = y + h * (x * (28 - z) - y);
    const float mz = z + h * (x * y - 2.6666667f * z);
    x += dt * (10 * (my - mx));
    y += dt * (mx * (28 - mz) - my);
    z += dt * (mx * my - 2.6666667f * mz);
  }
  out[i] = (float4)(x, y, z, start.w);
}
