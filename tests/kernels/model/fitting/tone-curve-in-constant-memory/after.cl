kernel void tone_map(global float4* out, global const uchar4* pixels, constant float* curve) {
  const uint i = get_global_id(0);
  const uchar4 pixel = pixels[i];
  out[i] = (float4)(curve[pixel.x], curve[pixel.y], curve[pixel.z], 1);
}
