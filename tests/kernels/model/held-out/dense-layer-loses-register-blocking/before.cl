#define BLOCK 4
#define TILE (16 * BLOCK)

// c = max(a b, 0). Each work-item computes BLOCK by BLOCK results.
kernel void dense(global float* c, global const float* a, global const float* b, uint n) {
  local float left[TILE][16], right[16][TILE];
  const uint x = get_local_id(0), y = get_local_id(1);
  const uint column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
  float sum[BLOCK][BLOCK] = {{0}};
  for (uint t = 0; t < n; t += 16) {
    for (uint p = 0; p < BLOCK; p++) {
      left[y + 16 * p][x] = a[(row + 16 * p) * n + t + x];
      right[y][x + 16 * p] = b[(t + y) * n + column + 16 * p];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < 16; k++)
      for (uint p = 0; p < BLOCK; p++)
        for (uint q = 0; q < BLOCK; q++) sum[p][q] += left[y + 16 * p][k] * right[k][x + 16 * q];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint p = 0; p < BLOCK; p++)
    for (uint q = 0; q < BLOCK; q++) c[(row + 16 * p) * n + column + 16 * q] = fmax(sum[p][q], 0.0f);
}
