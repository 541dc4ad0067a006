#define MOST 32

// A point on each of n Bezier curves, by repeated interpolation.
kernel void bezier(global float* out, global const float* controls, uint n, float t, uint points) {
  const uint i = get_global_id(0);
  float p[MOST];
  for (uint k = 0; k < points; k++) p[k] = controls[k * n + i];
  for (uint left = points - 1; left > 0; left--) {
    for (uint k = 0; k < left; k++) p[k] += t * (p[k + 1] - p[k]);
  }
  out[i] = p[0];
}
