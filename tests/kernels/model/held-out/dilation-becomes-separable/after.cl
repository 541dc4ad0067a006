#define RADIUS 5

// The brightest pixel in each square window: along rows, then along columns.
kernel void dilate_rows(global float* out, global const float* in, int w) {
  const int x = get_global_id(0), y = get_global_id(1);
  float peak = 0;
  for (int dx = -RADIUS; dx <= RADIUS; dx++) peak = fmax(peak, in[y * w + clamp(x + dx, 0, w - 1)]);
  out[y * w + x] = peak;
}

kernel void dilate_columns(global float* out, global const float* in, int w, int h) {
  const int x = get_global_id(0), y = get_global_id(1);
  float peak = 0;
  for (int dy = -RADIUS; dy <= RADIUS; dy++) peak = fmax(peak, in[clamp(y + dy, 0, h - 1) * w + x]);
  out[y * w + x] = peak;
}
