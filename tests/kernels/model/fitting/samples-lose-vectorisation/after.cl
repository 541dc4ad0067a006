kernel void to_mono(global short* out, global const short* left, global const short* right) {
  const uint i = get_global_id(0);
  out[i] = hadd(left[i], right[i]);
}
