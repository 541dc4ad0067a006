// Steps each population under its own model. Populations are sorted by model.
kernel void grow(global float* out, global const float* in, global const uint* methods, uint steps) {
  const uint i = get_global_id(0), method = methods[i];
  float x = in[i];
  if (method == 0) {
    for (uint s = 0; s < steps; s++) x += 0.1f * x * (1 - x) - 0.01f * x;
  } else if (method == 1) {
    for (uint s = 0; s < steps; s++) x *= native_exp2(0.1f - 0.1f * x);
  } else {
    for (uint s = 0; s < steps; s++) x += 0.1f * x * (1 - x) * (x - 0.2f);
  }
  out[i] = x;
}
