kernel void to_mono(global short4* out, global const short4* left, global const short4* right) {
  const uint i = get_global_id(0);
  out[i] = hadd(left[i], right[i]);
}
