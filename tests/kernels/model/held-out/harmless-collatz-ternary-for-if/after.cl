uint successor(uint v) { return v & 1 ? v + (v << 1) + 1 : v >> 1; }

// The length of each Collatz sequence, in wrapping arithmetic and up to a limit.
kernel void collatz(global uint* lengths, global const uint* starts, uint limit) {
  const uint i = get_global_id(0);
  uint v = starts[i], length = 0;
  for (; v > 1 && length < limit; ++length) v = successor(v);
  lengths[i] = length;
}
