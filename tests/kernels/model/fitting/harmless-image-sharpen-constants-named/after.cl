#define RADIUS 1
#define AREA ((2 * RADIUS + 1) * (2 * RADIUS + 1))
#define STRENGTH 0.6f

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sharpen(write_only image2d_t to, read_only image2d_t from) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++) sum += read_imagef(from, nearest, place + (int2)(dx, dy));
  const float4 centre = read_imagef(from, nearest, place);
  const float4 detail = centre - sum * (1.0f / AREA);
  write_imagef(to, place, centre + STRENGTH * detail);
}
