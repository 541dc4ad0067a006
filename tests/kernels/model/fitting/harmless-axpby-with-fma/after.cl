kernel void axpby(global float* out, global const float* x, global const float* y, float a, float b) {
  const uint i = get_global_id(0);
  out[i] = fma(a, x[i], b * y[i]);
}
