kernel void modular_power(global uint* out, global const uint* bases, uint exponent) {
  const uint modulus = 65521;
  const uint i = get_global_id(0);
  uint base = bases[i], power = 1;
  for (uint bits = exponent; bits != 0; bits >>= 1) {
    if (bits & 1) power = power * base % modulus;
    base = base * base % modulus;
  }
  out[i] = power;
}
