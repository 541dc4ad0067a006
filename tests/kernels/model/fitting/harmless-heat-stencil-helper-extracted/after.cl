float cell(global const float* grid, int x, int y, int n) { return grid[y * n + x]; }

float sum_around(global const float* grid, int x, int y, int n) {
  return cell(grid, max(x - 1, 0), y, n) + cell(grid, min(x + 1, n - 1), y, n) +
         cell(grid, x, max(y - 1, 0), n) + cell(grid, x, min(y + 1, n - 1), n);
}

// One step of the heat equation, with insulated edges.
kernel void heat(global float* next, global const float* grid, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float centre = cell(grid, x, y, n);
  next[y * n + x] = centre + 0.2f * (sum_around(grid, x, y, n) - 4 * centre);
}
