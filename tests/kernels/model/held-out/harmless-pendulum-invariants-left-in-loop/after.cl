// Damped pendulums, stepped with semi-implicit Euler.
kernel void swing(global float2* out, global const float2* in, float gravity, float friction, float dt, int steps) {
  const size_t i = get_global_id(0);
  float angle = in[i].x, speed = in[i].y;
  while (steps-- > 0) {
    speed = speed * (1 - friction * dt / 4) - (gravity * dt) * native_sin(angle);
    angle = angle + dt * speed;
  }
  out[i] = (float2)(angle, speed);
}
