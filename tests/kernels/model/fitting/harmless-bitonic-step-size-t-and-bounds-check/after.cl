// One step of a bitonic sort. Runs go up and down in turn.
kernel void sort_step(global ulong* out, global const ulong* in, uint n, uint run, uint gap) {
  const size_t i = get_global_id(0);
  const size_t low = ((i & ~(size_t)(gap - 1)) << 1) | (i & (gap - 1)), high = low + gap;
  if (high >= n) return;
  const ulong a = in[low], b = in[high];
  const bool keep = (a < b) == ((low & run) == 0);
  out[low] = keep ? a : b;
  out[high] = keep ? b : a;
}
