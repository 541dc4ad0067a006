// The power of each bin of a spectrum, in decibels above a floor.
kernel void decibels(global float* out, global const float2* in) {
  const uint i = get_global_id(0);
  out[i] = fmax(10 * native_log10(dot(in[i], in[i]) + 1e-12f), -60.0f);
}
