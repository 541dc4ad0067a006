// Converts RGBA pixels to YCbCr and alpha.
kernel void to_ycbcr(global float4* out, global const float4* in) {
  const size_t i = get_global_id(0);
  const float4 p = in[i];
  const float luma = dot(p.xyz, (float3)(0.299f, 0.587f, 0.114f));
  out[i] = (float4)(luma, mad(p.zx - luma, (float2)(0.564f, 0.713f), (float2)(0.5f)), p.w);
}
