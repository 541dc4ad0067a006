// Convolves a signal with an impulse response.
kernel void echo(global float* out, global const float* in, global const float* response, uint taps) {
  const uint i = get_global_id(0);
  out[i] = 0;
  for (uint k = 0; k < taps; k++) out[i] += response[k] * in[i + k];
}
