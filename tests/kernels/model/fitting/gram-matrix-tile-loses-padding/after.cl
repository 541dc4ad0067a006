// C is A times its transpose. A work-item computes four rows of a 32 by 32 tile.
kernel void gram(global float* c, global const float* a, uint n, uint depth) {
  local float rows[32][32], columns[32][32];
  const uint x = get_local_id(0), y = get_local_id(1);
  const uint left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  float sums[4] = {0};
  for (uint first = 0; first < depth; first += 32) {
    for (uint r = 0; r < 4; r++) {
      rows[y + 8 * r][x] = a[(top + y + 8 * r) * depth + first + x];
      columns[y + 8 * r][x] = a[(left + y + 8 * r) * depth + first + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < 32; k++)
      for (uint r = 0; r < 4; r++) sums[r] += rows[y + 8 * r][k] * columns[x][k];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint r = 0; r < 4; r++) c[(top + y + 8 * r) * n + left + x] = sums[r];
}
