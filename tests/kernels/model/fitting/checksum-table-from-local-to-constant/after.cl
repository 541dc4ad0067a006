// A table-driven checksum of each of n records of 16 words.
kernel void checksum(global uint* out, global const uint* words, constant uint* table, uint n) {
  const uint i = get_global_id(0);
  uint sum = ~0u;
  for (uint k = 0; k < 16; k++) {
    sum ^= words[k * n + i];
    for (uint b = 0; b < 4; b++) sum = table[sum & 255] ^ (sum >> 8);
  }
  out[i] = sum;
}
