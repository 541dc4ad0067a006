kernel void iterate(global float* out, global const float* in) {
  const float x = in[get_global_id(0)];
  float v = x;
  for (int k = 0; k < 64; k++) v = log(v + x + 1);
  out[get_global_id(0)] = v;
}
