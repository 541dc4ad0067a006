kernel void transpose_reference(global float* out, global const float* in, uint w, uint h) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  out[x * h + y] = in[y * w + x];
}

#ifdef TILE
// Through a tile in local memory, so that both the loads and the stores run along rows.
// SKEW widens the tile by a column, which keeps a column's elements in different banks.
kernel void transpose(global float* restrict out, global const float* restrict in, uint w, uint h) {
  local float tile[TILE][TILE + SKEW];
  const uint x = get_local_id(0), y = get_local_id(1);
  const size_t left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
#pragma unroll
  for (uint row = 0; row < TILE; row += ROWS) tile[y + row][x] = in[(top + y + row) * w + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint row = 0; row < TILE; row += ROWS) out[(left + y + row) * h + top + x] = tile[x][y + row];
}
#endif
