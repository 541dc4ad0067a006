// With FLAW, the last element is wrong.
kernel void scale(global float* out, global const float* in, float factor, int n, local float* staged) {
  const int lane = get_local_id(0);
  for (int step = 0; step < WORK; step++) {
    const int i = get_global_id(0) * WORK + step;
    if (i >= n) return;
    staged[lane] = in[i];
    out[i] = factor * staged[lane] + (FLAW && i == n - 1);
  }
}
