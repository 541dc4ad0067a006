#define CHANNELS 32

// Turns planes into pixels of 32 channels.
kernel void channels_last(global float* out, global const float* in, uint pixels) {
  const uint quad = get_global_id(0), pixel = get_global_id(1);
  global const float* from = in + 4 * quad * pixels + pixel;
  vstore4((float4)(from[0], from[pixels], from[2 * pixels], from[3 * pixels]), pixel * (CHANNELS / 4) + quad, out);
}
