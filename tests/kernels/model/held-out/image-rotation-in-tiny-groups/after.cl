constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Rotates a picture about its centre.
kernel void rotate_picture(write_only image2d_t out, read_only image2d_t in, float c, float s) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const float2 centre = 0.5f * convert_float2(get_image_dim(in)), d = convert_float2(at) + 0.5f - centre;
  write_imagef(out, at, read_imagef(in, smooth, centre + (float2)(c * d.x - s * d.y, s * d.x + c * d.y)));
}
