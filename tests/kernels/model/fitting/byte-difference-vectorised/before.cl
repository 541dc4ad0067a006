kernel void difference(global uchar* out, global const uchar* a, global const uchar* b) {
  const uint i = get_global_id(0);
  out[i] = abs_diff(a[i], b[i]);
}
