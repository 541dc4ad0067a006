// A 7 x 7 filter over an image that has a border of 3 on every side.
#define SIDE 7

kernel void convolve_reference(global float* out, global const float* in, constant float* weights, uint w, uint h) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int dy = 0; dy < SIDE; dy++)
    for (int dx = 0; dx < SIDE; dx++) sum += weights[dy * SIDE + dx] * in[(y + dy) * (w + SIDE - 1) + x + dx];
  out[y * w + x] = sum;
}

#ifdef ROWS
// A work-item computes ROWS outputs, one under the other, and so uses each value that it loads up to SIDE times.
kernel void convolve(global float* restrict out, global const float* restrict in, constant float* weights, uint w,
                     uint h) {
  const uint x = get_global_id(0), top = get_global_id(1) * ROWS;
  if (x >= w || top >= h) return;
  float sums[ROWS] = {0};
#pragma unroll
  for (int line = 0; line < ROWS + SIDE - 1; line++) {
#pragma unroll
    for (int dx = 0; dx < SIDE; dx++) {
      const float value = in[(top + line) * (size_t)(w + SIDE - 1) + x + dx];
#pragma unroll
      for (int row = 0; row < ROWS; row++)
        if (line - row >= 0 && line - row < SIDE) sums[row] += weights[(line - row) * SIDE + dx] * value;
    }
  }
#pragma unroll
  for (int row = 0; row < ROWS; row++) out[(top + row) * (size_t)w + x] = sums[row];
}
#endif
