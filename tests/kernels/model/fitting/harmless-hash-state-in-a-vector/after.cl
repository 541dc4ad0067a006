uint2 stir(uint2 state, uint turn) {
  const uint sum = state.x + (state.y ^ turn);
  return (uint2)(rotate(sum, 7u), rotate(state.y, 11u) ^ sum);
}

kernel void stretch_key(global uint* out, global const uint2* keys) {
  const uint i = get_global_id(0);
  uint2 state = keys[i];
  for (uint turn = 0; turn < 96; turn++) state = stir(state, turn);
  out[i] = state.x ^ state.y;
}
