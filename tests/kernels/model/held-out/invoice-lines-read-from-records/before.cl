// The amount of each line of an invoice, with tax.
kernel void amounts(global float* out, global const float* price, global const float* quantity, float tax) {
  const uint i = get_global_id(0);
  out[i] = price[i] * quantity[i] * (1 + tax);
}
