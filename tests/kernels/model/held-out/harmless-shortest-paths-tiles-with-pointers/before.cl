#define TILE 16

// The min-plus square of a matrix of distances: the best route with one stop.
kernel void min_plus(global float* out, global const float* in, int n) {
  local float left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float best = MAXFLOAT;
  for (int t = 0; t < n; t += TILE) {
    left[y][x] = in[row * n + t + x];
    right[y][x] = in[(t + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) best = fmin(best, left[y][k] + right[k][x]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = best;
}
