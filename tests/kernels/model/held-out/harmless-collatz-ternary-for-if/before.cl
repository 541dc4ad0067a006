// The length of each Collatz sequence, in wrapping arithmetic and up to a limit.
kernel void collatz(global uint* lengths, global const uint* starts, uint limit) {
  const uint i = get_global_id(0);
  uint v = starts[i], length = 0;
  while (v > 1 && length < limit) {
    if (v % 2 == 0) {
      v /= 2;
    } else {
      v = 3 * v + 1;
    }
    length++;
  }
  lengths[i] = length;
}
