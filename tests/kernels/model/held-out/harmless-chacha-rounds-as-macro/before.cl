void quarter(uint* a, uint* b, uint* c, uint* d) {
  *a += *b; *d = rotate(*d ^ *a, 16u);
  *c += *d; *b = rotate(*b ^ *c, 12u);
  *a += *b; *d = rotate(*d ^ *a, 8u);
  *c += *d; *b = rotate(*b ^ *c, 7u);
}

// Stretches each seed into a key with ChaCha's rounds.
kernel void stretch(global uint* keys, global const uint* seeds, uint rounds) {
  const uint i = get_global_id(0), seed = seeds[i];
  uint x[16];
  for (uint k = 0; k < 16; k++) x[k] = seed + k * 0x61707865u + i;
  for (uint r = 0; r < rounds; r++) {
    quarter(x, x + 4, x + 8, x + 12); quarter(x + 1, x + 5, x + 9, x + 13);
    quarter(x + 2, x + 6, x + 10, x + 14); quarter(x + 3, x + 7, x + 11, x + 15);
    quarter(x, x + 5, x + 10, x + 15); quarter(x + 1, x + 6, x + 11, x + 12);
    quarter(x + 2, x + 7, x + 8, x + 13); quarter(x + 3, x + 4, x + 9, x + 14);
  }
  uint key = 0;
  for (uint k = 0; k < 16; k++) key ^= x[k];
  keys[i] = key;
}
