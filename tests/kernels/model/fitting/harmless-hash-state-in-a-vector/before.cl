kernel void stretch_key(global uint* out, global const uint2* keys) {
  const uint i = get_global_id(0);
  uint a = keys[i].x, b = keys[i].y;
  for (uint turn = 0; turn < 96; turn++) {
    a += b ^ turn;
    b = rotate(b, 11u) ^ a;
    a = rotate(a, 7u);
  }
  out[i] = a ^ b;
}
