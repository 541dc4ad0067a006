#define KEEP 8

// The mean of the eight smallest squared distances from each point to the landmarks.
kernel void nearest(global float* out, global const float2* points, global const float2* landmarks, uint count) {
  const uint i = get_global_id(0);
  const float2 p = points[i];
  float best[KEEP];
  for (int k = 0; k < KEEP; k++) best[k] = MAXFLOAT;
  for (uint j = 0; j < count; j++) {
    const float2 d = p - landmarks[j];
    float gap = d.x * d.x + d.y * d.y;
    for (int k = 0; k < KEEP; k++) {
      const float lower = fmin(best[k], gap);
      gap = fmax(best[k], gap);
      best[k] = lower;
    }
  }
  float sum = 0;
  for (int k = 0; k < KEEP; k++) sum += best[k];
  out[i] = sum / KEEP;
}
