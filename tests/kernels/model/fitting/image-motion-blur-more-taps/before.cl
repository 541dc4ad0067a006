#define TAPS 20

constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void motion_blur(write_only image2d_t to, read_only image2d_t from) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  const float2 centre = convert_float2(place) + 0.5f, motion = (float2)(12, 5);
  float4 sum = 0;
  for (int k = 0; k < TAPS; k++) sum += read_imagef(from, smooth, centre + motion * (k * (1.0f / TAPS)));
  write_imagef(to, place, sum * (1.0f / TAPS));
}
