kernel void iterate(global uint* out, global const uint* in) {
  const uint x = in[get_global_id(0)];
  uint v = x;
  for (int k = 0; k < 64; k++) v = (v + x) / 7 + k;
  out[get_global_id(0)] = v;
}
