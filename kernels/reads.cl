// `wrap` is one less than the number of vectors in the working set, which is a power of two.
kernel void read_in_order(global uint* totals, uint rarity, global const uints* restrict in, uint wrap) {
  uints sum = 0;
  EACH_ACCESS sum += in[(FIRST_VECTOR(load) & wrap) + VECTOR_IN(round)];
  tally(totals, sum, rarity);
}

#if LANES == 1
kernel void read_strided(global uint* totals, uint rarity, global const uint* restrict in, uint stride) {
  uint sum = 0;
  EACH_ACCESS sum += in[(FIRST_VECTOR(load) + VECTOR_IN(round)) * stride];
  tally(totals, sum, rarity);
}

kernel void read_at_random(global uint* totals, uint rarity, global const uint* restrict in, uint wrap) {
  uint sum = 0;
  EACH_ACCESS sum += in[scramble(FIRST_VECTOR(load) + VECTOR_IN(round), 1) & wrap];
  tally(totals, sum, rarity);
}
#endif
