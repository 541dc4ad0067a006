constant float lattice[64] = {
    -0.1719f, -0.4531f, -0.5469f, -0.7656f, 0.1406f, 0.8906f, 0.2031f, 0.9531f,
    -0.6094f, 0.1094f, 0.6094f, 0.8594f, 0.2656f, 0.5156f, -0.4844f, -0.5781f,
    -0.0156f, 0.7969f, -0.8594f, -0.7344f, -0.7031f, -0.2031f, -0.9531f, 0.2344f,
    -0.7969f, -0.5156f, 0.9844f, -0.3594f, -0.6719f, -0.0781f, -0.1406f, 0.9219f,
    -0.4219f, -0.2656f, 0.6719f, -0.9219f, 0.0469f, -0.9844f, 0.7344f, 0.6406f,
    -0.0469f, 0.3281f, 0.7656f, 0.3906f, -0.2969f, -0.3906f, -0.8906f, 0.5781f,
    0.4844f, -0.2344f, 0.3594f, -0.3281f, 0.5469f, 0.0781f, 0.1719f, -0.8281f,
    0.4219f, 0.7031f, 0.2969f, -0.1094f, 0.8281f, 0.4531f, -0.6406f, 0.0156f};

// Octaves of one-dimensional value noise at scattered places.
kernel void noise(global float* out, global const float* xs, uint octaves) {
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
