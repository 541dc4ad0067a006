// Convolves a signal with an impulse response.
kernel void echo(global float* out, global const float* in, global const float* response, uint taps) {
  const uint i = get_global_id(0);
  float sum = 0;
  for (uint k = 0; k < taps; k++) sum += response[k] * in[i + k];
  out[i] = sum;
}
