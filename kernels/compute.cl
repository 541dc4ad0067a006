// CHAINS independent recurrences, because a single one would measure the latency of mad and not its rate.
// Every value reaches the output, and a and b are unknown to the compiler, so nothing can be dropped.
kernel void multiply_add(global REAL* out, global const REAL* in, float a, float b) {
  const size_t i = get_global_id(0);
  REAL x[CHAINS];
#pragma unroll
  for (int chain = 0; chain < CHAINS; chain++) x[chain] = in[i] + (float)chain;
#pragma unroll 64
  for (int step = 0; step < STEPS; step++) {
#pragma unroll
    for (int chain = 0; chain < CHAINS; chain++) x[chain] = mad(x[chain], (REAL)a, (REAL)b);
  }
  REAL sum = 0;
#pragma unroll
  for (int chain = 0; chain < CHAINS; chain++) sum += x[chain];
  out[i] = sum;
}
