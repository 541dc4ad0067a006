// One step of the heat equation, with insulated edges.
kernel void heat(global float* next, global const float* grid, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float centre = grid[y * n + x];
  const float around = grid[y * n + max(x - 1, 0)] + grid[y * n + min(x + 1, n - 1)] +
                       grid[max(y - 1, 0) * n + x] + grid[min(y + 1, n - 1) * n + x];
  next[y * n + x] = centre + 0.2f * (around - 4 * centre);
}
