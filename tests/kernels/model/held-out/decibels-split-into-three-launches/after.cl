kernel void power(global float* out, global const float2* in) {
  const uint i = get_global_id(0);
  out[i] = dot(in[i], in[i]);
}

kernel void to_decibels(global float* values) {
  const uint i = get_global_id(0);
  values[i] = 10 * native_log10(values[i] + 1e-12f);
}

kernel void apply_floor(global float* values) {
  const uint i = get_global_id(0);
  values[i] = fmax(values[i], -60.0f);
}
