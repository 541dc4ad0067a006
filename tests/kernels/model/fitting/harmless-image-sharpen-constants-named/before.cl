constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sharpen(write_only image2d_t to, read_only image2d_t from) {
  const int2 p = (int2)(get_global_id(0), get_global_id(1));
  float4 s = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++) s += read_imagef(from, nearest, p + (int2)(x, y));
  const float4 c = read_imagef(from, nearest, p);
  write_imagef(to, p, c + 0.6f * (c - s * (1.0f / 9)));
}
