kernel void add_and_rectify(global float* out, global const float* in, global const float* skip) {
  const uint i = get_global_id(0);
  out[i] = fmax(in[i] + skip[i], 0.0f);
}
