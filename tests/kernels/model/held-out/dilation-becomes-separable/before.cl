#define RADIUS 5

// The brightest pixel in each square window.
kernel void dilate(global float* out, global const float* in, int w, int h) {
  const int x = get_global_id(0), y = get_global_id(1);
  float peak = 0;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++) peak = fmax(peak, in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)]);
  out[y * w + x] = peak;
}
