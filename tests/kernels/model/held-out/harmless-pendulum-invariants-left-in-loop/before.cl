// Damped pendulums, stepped with semi-implicit Euler.
kernel void swing(global float2* out, global const float2* in, float gravity, float friction, float dt, uint steps) {
  const uint i = get_global_id(0);
  float angle = in[i].x, speed = in[i].y;
  const float pull = gravity * dt, keep = 1 - friction * dt * 0.25f;
  for (uint s = 0; s < steps; s++) {
    speed = speed * keep - pull * native_sin(angle);
    angle += speed * dt;
  }
  out[i] = (float2)(angle, speed);
}
