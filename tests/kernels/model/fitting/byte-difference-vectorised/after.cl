kernel void difference(global uchar4* out, global const uchar4* a, global const uchar4* b) {
  const uint i = get_global_id(0);
  out[i] = abs_diff(a[i], b[i]);
}
