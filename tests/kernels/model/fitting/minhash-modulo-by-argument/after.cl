// The lowest bucket that any of 64 hashes gives a key.
kernel void minhash(global uint* out, global const uint* keys, uint buckets) {
  const uint i = get_global_id(0);
  uint hash = keys[i], lowest = UINT_MAX;
  for (uint k = 0; k < 64; k++) {
    hash = (hash ^ (hash >> 15)) * 0x6b43a9b5u + k;
    lowest = min(lowest, hash % buckets);
  }
  out[i] = lowest;
}
