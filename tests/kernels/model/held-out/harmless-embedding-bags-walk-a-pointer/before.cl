#define WIDTH 128
#define BAG 8

// The mean of each bag's word vectors.
kernel void embed(global float* out, global const float* table, global const uint* ids) {
  const uint feature = get_global_id(0), bag = get_global_id(1);
  float sum = 0;
  for (uint k = 0; k < BAG; k++) sum += table[ids[bag * BAG + k] * WIDTH + feature];
  out[bag * WIDTH + feature] = sum * 0.125f;
}
