// Advances oscillators of three kinds, which take turns.
kernel void oscillate(global float2* out, global const float2* in, uint ticks) {
  const uint i = get_global_id(0), kind = i % 3;
  const float dt = 0.01f;
  float x = in[i].x, v = in[i].y;
  if (kind == 0) {
    for (uint t = 0; t < ticks; t++) {
      v -= dt * (x + 0.1f * v);
      x += dt * v;
    }
  } else if (kind == 1) {
    for (uint t = 0; t < ticks; t++) {
      v += dt * x * (1 - x * x);
      x += dt * v;
    }
  } else {
    for (uint t = 0; t < ticks; t++) {
      v += dt * ((1 - x * x) * v - x);
      x += dt * v;
    }
  }
  out[i] = (float2)(x, v);
}
