ulong cycle(void) {
  ulong count;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(count));
  return count;
}

kernel void wait_cycles(global uint* waited, uint cycles) {
  const ulong start = cycle();
  ulong now = start;
  while (now - start < cycles) now = cycle();
  *waited = now - start;
}
