// Adds up exposures of 12 bits a pixel.
kernel void stack_frames(global uint* out, global const uint* frames, uint n, uint depth) {
  const uint i = get_global_id(0);
  uint sum = 0;
  for (uint f = 0; f < depth; f++) sum += frames[f * n + i];
  out[i] = sum;
}
