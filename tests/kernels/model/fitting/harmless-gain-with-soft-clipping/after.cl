kernel void amplify(global float4* out, global const float4* in, float gain) {
  const uint i = get_global_id(0);
  const float4 v = clamp(gain * in[i], -1.0f, 1.0f);
  out[i] = v * (1.5f - 0.5f * v * v);
}
