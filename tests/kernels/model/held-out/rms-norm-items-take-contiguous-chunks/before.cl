#define GROUP 128

// Scales each row to a root mean square of 1.
kernel void rms_norm(global float* out, global const float* in, uint width) {
  local float sums[GROUP];
  const uint item = get_local_id(0), base = get_group_id(0) * width;
  float sum = 0;
  for (uint k = item; k < width; k += GROUP) sum += in[base + k] * in[base + k];
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint s = GROUP / 2; s > 0; s /= 2) {
    if (item < s) sums[item] += sums[item + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float scale = rsqrt(sums[0] / width + 1e-6f);
  for (uint k = item; k < width; k += GROUP) out[base + k] = in[base + k] * scale;
}
