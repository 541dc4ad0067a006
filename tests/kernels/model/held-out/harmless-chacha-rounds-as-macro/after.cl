#define ROTATE(v, by) (((v) << (by)) | ((v) >> (32 - (by))))
#define MIX(p, q, r, by) x[p] += x[q]; x[r] ^= x[p]; x[r] = ROTATE(x[r], by);
#define QUARTER(a, b, c, d) { MIX(a, b, d, 16) MIX(c, d, b, 12) MIX(a, b, d, 8) MIX(c, d, b, 7) }

// Stretches each seed into a key with ChaCha's rounds.
kernel void stretch(global uint* keys, global const uint* seeds, uint rounds) {
  const uint i = get_global_id(0), seed = seeds[i];
  uint x[16];
  for (uint k = 0; k < 16; k++) x[k] = seed + k * 0x61707865u + i;
  for (uint left = rounds; left != 0; left--) {
    QUARTER(0, 4, 8, 12) QUARTER(1, 5, 9, 13) QUARTER(2, 6, 10, 14) QUARTER(3, 7, 11, 15)
    QUARTER(0, 5, 10, 15) QUARTER(1, 6, 11, 12) QUARTER(2, 7, 8, 13) QUARTER(3, 4, 9, 14)
  }
  uint key = 0;
  for (uint k = 0; k < 16; k++) key ^= x[k];
  keys[i] = key;
}
