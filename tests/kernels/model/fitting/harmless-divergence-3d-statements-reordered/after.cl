// The net flow out of each cell, from the speeds at its faces.
kernel void outflow(global float* out, global const float* u, global const float* v, global const float* w,
                    uint n) {
  const uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const uint cell = (z * n + y) * n + x;
  const float up = w[cell + n * n] - w[cell];
  const uint south = (z * (n + 1) + y) * n + x;
  const float along = v[south + n] - v[south];
  const uint west = (z * n + y) * (n + 1) + x;
  const float across = u[west + 1] - u[west];
  out[cell] = across + along + up;
}
