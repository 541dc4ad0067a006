// The input has a border of one cell on every side.
kernel void laplacian(global float* out, global const float* in, uint n) {
  const uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const uint row = n + 2, plane = row * row, at = (z + 1) * plane + (y + 1) * row + x + 1;
  out[(z * n + y) * n + x] =
      in[at - 1] + in[at + 1] + in[at - row] + in[at + row] + in[at - plane] + in[at + plane] - 6 * in[at];
}
