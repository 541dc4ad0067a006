#define LENGTH 32
#define GROUP 128

// The strongest autocorrelation of each of n short signals.
kernel void autocorrelate(global float* best, global const float* samples, uint n, uint lags) {
  local float signal[GROUP][LENGTH];
  const uint i = get_global_id(0), item = get_local_id(0);
  for (uint t = 0; t < LENGTH; t++) signal[item][t] = samples[t * n + i];
  float peak = 0;
  for (uint lag = 1; lag <= lags; lag++) {
    float sum = 0;
    for (uint t = lag; t < LENGTH; t++) sum += signal[item][t] * signal[item][t - lag];
    peak = fmax(peak, sum);
  }
  best[i] = peak;
}
