kernel void add(global float* out, global const float* in, global const float* skip) {
  const uint i = get_global_id(0);
  out[i] = in[i] + skip[i];
}

kernel void rectify(global float* values) {
  const uint i = get_global_id(0);
  values[i] = fmax(values[i], 0.0f);
}
