kernel void transpose(global float* out, global const float* in, uint w, uint h) {
  const uint x = get_global_id(0), y = get_global_id(1);
  out[x * h + y] = in[y * w + x];
}
