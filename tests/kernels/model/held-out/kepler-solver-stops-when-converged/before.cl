// Solves Kepler's equation for the eccentric anomaly by Newton's method.
kernel void kepler(global float* out, global const float* mean, global const float* eccentricity, uint limit) {
  const uint i = get_global_id(0);
  const float m = mean[i], e = eccentricity[i];
  float anomaly = m;
  for (uint k = 0; k < limit; k++) {
    const float change = (anomaly - e * sin(anomaly) - m) / (1 - e * cos(anomaly));
    anomaly -= change;
  }
  out[i] = anomaly;
}
