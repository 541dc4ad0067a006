// The lowest six digits of each number in every base from 3 up, added together.
kernel void digit_sums(global uint* out, global const uint* numbers, uint bases) {
  const uint i = get_global_id(0);
  const ulong number = upsample(i + 1, numbers[i]);
  uint sum = 0;
  for (uint base = 3; base < 3 + bases; base++) {
    ulong rest = number;
    for (uint digit = 0; digit < 6; digit++) {
      sum += rest % base;
      rest /= base;
    }
  }
  out[i] = sum;
}
