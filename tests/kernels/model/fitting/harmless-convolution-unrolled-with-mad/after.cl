// A 5 by 5 filter over a picture with a border of 2.
kernel void convolve(global float* out, global const float* in, constant float* weights, int w) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int dy = 0; dy < 5; dy++) {
    global const float* line = in + (y + dy) * (w + 4) + x;
    sum = mad(weights[5 * dy], line[0], sum);
    sum = mad(weights[5 * dy + 1], line[1], sum);
    sum = mad(weights[5 * dy + 2], line[2], sum);
    sum = mad(weights[5 * dy + 3], line[3], sum);
    sum = mad(weights[5 * dy + 4], line[4], sum);
  }
  out[y * w + x] = sum;
}
