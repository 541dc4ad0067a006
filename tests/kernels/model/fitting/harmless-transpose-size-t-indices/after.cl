kernel void transpose(global float* out, global const float* in, uint w, uint h) {
  local float tile[32][33];
  const size_t x = get_local_id(0), y = get_local_id(1);
  const size_t left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (size_t k = 0; k < 32; k += 8) tile[y + k][x] = in[(top + y + k) * w + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t k = 0; k < 32; k += 8) out[(left + y + k) * h + top + x] = tile[x][y + k];
}
