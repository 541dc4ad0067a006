#define TILE 16

// The min-plus square of a matrix of distances: the best route with one stop.
kernel void min_plus(global float* out, global const float* in, int n) {
  local float left[TILE * TILE], right[TILE * TILE];
  const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float best = MAXFLOAT;
  global const float *across = in + row * n + x, *down = in + y * n + column;
  for (int tiles = n / TILE; tiles > 0; tiles--, across += TILE, down += TILE * n) {
    left[y * TILE + x] = *across;
    right[y * TILE + x] = *down;
    barrier(CLK_LOCAL_MEM_FENCE);
    local const float *a = left + y * TILE, *b = right + x;
    for (int k = TILE; k > 0; k--, a++, b += TILE) best = fmin(best, *a + *b);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = best;
}
