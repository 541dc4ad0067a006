// Octaves of one-dimensional value noise at scattered places.
kernel void noise(global float* out, global const float* xs, uint octaves, global const float* lattice) {
  const uint i = get_global_id(0);
  float x = xs[i], amplitude = 1, sum = 0;
  for (uint o = 0; o < octaves; o++) {
    const int cell = (int)x;
    const float t = x - cell;
    sum += amplitude * mix(lattice[cell & 63], lattice[(cell + 1) & 63], t * t * (3 - 2 * t));
    x *= 2.03f;
    amplitude *= 0.5f;
  }
  out[i] = sum;
}
