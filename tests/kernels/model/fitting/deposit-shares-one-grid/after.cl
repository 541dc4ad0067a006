// Adds each mass to its cell of a 32 by 32 grid.
kernel void deposit(global uint* grids, global const float2* places, global const uint* masses) {
  const uint i = get_global_id(0);
  const int x = clamp((int)(places[i].x * 32), 0, 31), y = clamp((int)(places[i].y * 32), 0, 31);
  atomic_add(&grids[y * 32 + x], masses[i]);
}
