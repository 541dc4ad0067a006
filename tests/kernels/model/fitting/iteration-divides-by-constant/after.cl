kernel void iterate(global float* out, global const float* in) {
  const float x = in[get_global_id(0)];
  float v = x;
  for (int k = 0; k < 64; k++) v = v / 3.0f + x;
  out[get_global_id(0)] = v;
}
