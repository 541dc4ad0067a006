typedef struct { float price, weight, width, height, quantity, depth, cost, margin; } Line;

// The amount of each line of an invoice, with tax.
kernel void amounts(global float* out, global const float* records, float tax) {
  const uint i = get_global_id(0);
  global const Line* line = (global const Line*)records + i;
  out[i] = line->price * line->quantity * (1 + tax);
}
