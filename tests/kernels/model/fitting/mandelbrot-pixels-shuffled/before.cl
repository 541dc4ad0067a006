// The picture is a square with a side of 2 to the power of bits.
kernel void mandelbrot(global uint* counts, uint bits, uint limit) {
  const uint side = 1u << bits, pixel = get_global_id(0);
  const float scale = 2.6f / side;
  const float cx = (pixel & (side - 1)) * scale - 2, cy = (pixel >> bits) * scale - 1.3f;
  float x = 0, y = 0;
  uint count = 0;
  for (; count < limit && x * x + y * y < 4; count++) {
    const float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
  }
  counts[pixel] = count;
}
