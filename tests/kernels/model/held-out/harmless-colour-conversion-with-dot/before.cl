// Converts RGBA pixels to YCbCr and alpha.
kernel void to_ycbcr(global float4* out, global const float4* in) {
  const int i = get_global_id(0);
  const float4 p = in[i];
  float4 q;
  q.x = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
  q.y = 0.5f + 0.564f * (p.z - q.x);
  q.z = 0.5f + 0.713f * (p.x - q.x);
  q.w = p.w;
  out[i] = q;
}
