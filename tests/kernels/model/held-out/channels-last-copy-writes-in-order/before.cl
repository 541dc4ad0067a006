#define CHANNELS 32

// Turns planes into pixels of 32 channels.
kernel void channels_last(global float* out, global const float* in, uint pixels) {
  const uint pixel = get_global_id(0), channel = get_global_id(1);
  out[pixel * CHANNELS + channel] = in[channel * pixels + pixel];
}
