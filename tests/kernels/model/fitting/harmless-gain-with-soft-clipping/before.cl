kernel void amplify(global float4* out, global const float4* in, float gain) {
  const uint i = get_global_id(0);
  out[i] = gain * in[i];
}
