typedef float real;

// The great-circle distance in kilometres from each place to the nearest depot.
kernel void nearest_depot(global float* out, global const float2* places, global const float2* depots, uint count) {
  const uint i = get_global_id(0);
  const real latitude = places[i].x, longitude = places[i].y, c = cos(latitude);
  real best = 1;
  for (uint k = 0; k < count; k++) {
    const real other = depots[k].x, a = sin((other - latitude) / 2), b = sin((depots[k].y - longitude) / 2);
    best = fmin(best, a * a + c * cos(other) * b * b);
  }
  out[i] = 12742 * asin(sqrt(best));
}
