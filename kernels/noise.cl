// Floats in [0, 1) that no memory system can compress. bench/support.hpp has the host's twin.
kernel void fill_noise(global float* out, uint seed) {
  const size_t i = get_global_id(0);
  uint bits = ((uint)i + seed * 0x632BE5ABu) * 0x9E3779B1u;
  bits = (bits ^ bits >> 15) * 0x85EBCA77u;
  out[i] = (float)((bits ^ bits >> 13) >> 8) * 0x1p-24f;
}
