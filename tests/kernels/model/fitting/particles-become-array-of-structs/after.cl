typedef struct {
  float x, y, height, vx, vy, vz, charge, mass;
} Particle;

kernel void potential_energy(global float* energy, global const Particle* particles, uint n) {
  const uint i = get_global_id(0);
  energy[i] = 9.81f * particles[i].mass * particles[i].height;
}
