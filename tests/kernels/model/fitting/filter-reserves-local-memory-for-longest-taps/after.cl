#define GROUP 128
#define MOST_TAPS 8000

kernel void filter(global float* out, global const float* in, constant float* weights, uint taps) {
  local float window[GROUP + MOST_TAPS];
  const uint item = get_local_id(0), first = get_group_id(0) * GROUP;
  for (uint k = item; k < GROUP + taps - 1; k += GROUP) window[k] = in[first + k];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (uint k = 0; k < taps; k++) sum += weights[k] * window[item + k];
  out[first + item] = sum;
}
