kernel void sawtooth(global float* out, global const float* phases) {
  const uint i = get_global_id(0);
  const float phase = phases[i];
  float sum = 0;
#pragma unroll
  for (int harmonic = 1; harmonic <= 32; harmonic++) sum += (1.0f / harmonic) * sin(harmonic * phase);
  out[i] = sum;
}
