#define GROUP 128

float group_sum(local float* sums, float value) {
  const uint item = get_local_id(0);
  sums[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint s = GROUP / 2; s > 0; s /= 2) {
    if (item < s) sums[item] += sums[item + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float total = sums[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

// The product of a matrix of keys and one query, with a group for each row.
kernel void scores(global float* out, global const float* keys, global const float* query, uint width) {
  local float sums[GROUP];
  const uint item = get_local_id(0), row = get_group_id(0);
  float sum = 0;
  for (uint k = 0; k < width; k += GROUP) sum += group_sum(sums, keys[row * width + k + item] * query[k + item]);
  if (item == 0) out[row] = sum;
}
