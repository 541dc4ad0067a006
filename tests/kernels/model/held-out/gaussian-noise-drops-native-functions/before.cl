// The end of a random walk with Box-Muller steps.
kernel void walk(global float2* out, uint steps) {
  const uint i = get_global_id(0);
  uint state = i * 2654435761u + 1;
  float2 position = 0;
  for (uint s = 0; s < steps; s++) {
    state = state * 1664525u + 1013904223u;
    const float u = ((state >> 16) + 0.5f) * 0x1p-16f;
    state = state * 1664525u + 1013904223u;
    const float angle = (state >> 8) * (2 * M_PI_F * 0x1p-24f);
    const float radius = native_sqrt(-2 * native_log(u));
    position += radius * (float2)(native_cos(angle), native_sin(angle));
  }
  out[i] = position;
}
