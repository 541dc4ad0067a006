#define TAPS 25

kernel void blur_down(global float* out, global const float* in, constant float* weights, uint w) {
  const uint x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (uint k = 0; k < TAPS; k++) sum += weights[k] * in[(y + k) * w + x];
  out[y * w + x] = sum;
}
