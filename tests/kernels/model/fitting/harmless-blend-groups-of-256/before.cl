// Lays one picture over another. Colours are premultiplied by alpha.
kernel void blend(global float4* out, global const float4* front, global const float4* back) {
  const uint i = get_global_id(0);
  const float4 top = front[i];
  out[i] = top + (1 - top.w) * back[i];
}
