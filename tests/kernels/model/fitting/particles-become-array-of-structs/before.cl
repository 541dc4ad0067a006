enum { X, Y, HEIGHT, VX, VY, VZ, CHARGE, MASS, FIELDS };

kernel void potential_energy(global float* energy, global const float* particles, uint n) {
  const uint i = get_global_id(0);
  energy[i] = 9.81f * particles[MASS * n + i] * particles[HEIGHT * n + i];
}
