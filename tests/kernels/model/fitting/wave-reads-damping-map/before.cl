kernel void wave(global float* next, global const float* now, global const float* last,
                 global const float* speed, float damping, int w, int h) {
  const int x = get_global_id(0), y = get_global_id(1), at = y * w + x;
  const float around =
      now[at - (x > 0)] + now[at + (x < w - 1)] + now[y > 0 ? at - w : at] + now[y < h - 1 ? at + w : at];
  next[at] = now[at] + damping * (now[at] - last[at]) + speed[at] * (around - 4 * now[at]);
}
