#define POINTS 12

// A point on each of n Bezier curves, by repeated interpolation.
kernel void bezier(global float* out, global const float* controls, uint n, float t) {
  const uint i = get_global_id(0);
  float p[POINTS];
#pragma unroll
  for (uint k = 0; k < POINTS; k++) p[k] = controls[k * n + i];
#pragma unroll
  for (uint left = POINTS - 1; left > 0; left--) {
#pragma unroll
    for (uint k = 0; k < left; k++) p[k] += t * (p[k + 1] - p[k]);
  }
  out[i] = p[0];
}
