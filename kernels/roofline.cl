// STEPS multiply-adds for each float that is read and written, on LOADS vectors side by side.
kernel void load_compute_store(global floats* restrict out, global const floats* restrict in, float a, float b) {
  for (uint round = 0; round < ROUNDS; round++) {
    floats x[LOADS];
    const size_t first = FIRST_VECTOR(0) + VECTOR_IN(round * LOADS);
    UNROLLED for (uint load = 0; load < LOADS; load++) x[load] = in[first + load * get_local_size(0)];
#pragma unroll 32
    for (uint step = 0; step < STEPS; step++) {
      UNROLLED for (uint load = 0; load < LOADS; load++) x[load] = x[load] * a + b;
    }
    UNROLLED for (uint load = 0; load < LOADS; load++) out[first + load * get_local_size(0)] = x[load];
  }
}
