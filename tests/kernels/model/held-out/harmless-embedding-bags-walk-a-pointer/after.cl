#define WIDTH 128
#define BAG 8

// The mean of each bag's word vectors.
kernel void embed(global float* out, global const float* table, global const uint* ids) {
  const size_t feature = get_global_id(0), bag = get_global_id(1);
  global const uint* id = ids + bag * BAG;
  table += feature;
  float sum = 0;
  int left = BAG;
  do sum += table[*id++ << 7];
  while (--left);
  out[bag * WIDTH + feature] = sum / BAG;
}
