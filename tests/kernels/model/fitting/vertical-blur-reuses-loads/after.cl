#define TAPS 25
#define ROWS 4

kernel void blur_down(global float* out, global const float* in, constant float* weights, uint w) {
  const uint x = get_global_id(0), top = get_global_id(1) * ROWS;
  float sums[ROWS] = {0};
#pragma unroll
  for (int k = 0; k < TAPS + ROWS - 1; k++) {
    const float value = in[(top + k) * w + x];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      if (k >= r && k - r < TAPS) sums[r] += weights[k - r] * value;
  }
  for (int r = 0; r < ROWS; r++) out[(top + r) * w + x] = sums[r];
}
