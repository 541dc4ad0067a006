// Adds evenly spaced echoes from a ring buffer. The spacing is below its length.
kernel void ring_echoes(global float* out, global const float* ring, uint length, uint spacing, uint echoes) {
  const uint i = get_global_id(0);
  float sum = 0;
  uint at = i % length;
  for (uint k = 0; k < echoes; k++) {
    sum = 0.9f * sum + ring[at];
    at = (at + spacing) % length;
  }
  out[i] = sum;
}
