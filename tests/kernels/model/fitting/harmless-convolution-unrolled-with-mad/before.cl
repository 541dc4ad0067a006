// A 5 by 5 filter over a picture with a border of 2.
kernel void convolve(global float* out, global const float* in, constant float* weights, int w) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int dy = 0; dy < 5; dy++) {
    global const float* line = in + (y + dy) * (w + 4) + x;
    for (int dx = 0; dx < 5; dx++) sum += weights[5 * dy + dx] * line[dx];
  }
  out[y * w + x] = sum;
}
