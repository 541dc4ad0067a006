// The highest value so far, within each run of 32.
kernel void running_maximum(global float* out, global const float* in) {
  local float peaks[1024];
  const uint i = get_global_id(0), item = get_local_id(0);
  float peak = in[i];
  for (uint level = 0; level < 5; level++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    peaks[item] = peak;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item % 32 >= 1u << level) peak = fmax(peak, peaks[item - (1u << level)]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = peak;
}
