// C = A B, with A of m x k, B of k x n, and all three stored by rows.

kernel void gemm_reference(global float* c, global const float* a, global const float* b, uint n, uint k) {
  const size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (uint i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

#ifdef DEPTH
#define TILE_X (ITEMS_X * WORK_X)
#define TILE_Y (ITEMS_Y * WORK_Y)

// A work-group computes one tile of C, from slices of A and B that are DEPTH deep and pass through local memory.
// Each work-item keeps WORK_X x WORK_Y sums in registers.
kernel __attribute__((reqd_work_group_size(ITEMS_X, ITEMS_Y, 1)))
void gemm(global float* restrict c, global const float* restrict a, global const float* restrict b, uint n, uint k) {
  local float a_slice[DEPTH][TILE_Y + 1];  // The spare column spreads the transposing stores over the banks.
  local float b_slice[DEPTH][TILE_X];
  const uint x = get_local_id(0), y = get_local_id(1), item = y * ITEMS_X + x;
  const uint first_column = get_group_id(0) * TILE_X, first_row = get_group_id(1) * TILE_Y;
  float sums[WORK_Y][WORK_X] = {{0}};

  for (uint first = 0; first < k; first += DEPTH) {
    for (uint i = item; i < DEPTH * TILE_Y; i += ITEMS_X * ITEMS_Y)
      a_slice[i % DEPTH][i / DEPTH] = a[(first_row + i / DEPTH) * k + first + i % DEPTH];
    for (uint i = item; i < DEPTH * TILE_X; i += ITEMS_X * ITEMS_Y)
      b_slice[i / TILE_X][i % TILE_X] = b[(first + i / TILE_X) * n + first_column + i % TILE_X];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint d = 0; d < DEPTH; d++) {
#pragma unroll
      for (uint wy = 0; wy < WORK_Y; wy++) {
#pragma unroll
        for (uint wx = 0; wx < WORK_X; wx++)
          sums[wy][wx] += a_slice[d][y + wy * ITEMS_Y] * b_slice[d][x + wx * ITEMS_X];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (uint wy = 0; wy < WORK_Y; wy++) {
#pragma unroll
    for (uint wx = 0; wx < WORK_X; wx++)
      c[(first_row + y + wy * ITEMS_Y) * n + first_column + x + wx * ITEMS_X] = sums[wy][wx];
  }
}
#endif
