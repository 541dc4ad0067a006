#define LIMIT 200

kernel void julia(global ushort* out, uint n) {
  const uint column = get_global_id(0), row = get_global_id(1);
  float2 z = (float2)(column, row) * (2.4f / n) - 1.2f;
  uint turns = 0;
  while (turns < LIMIT && dot(z, z) < 4) {
    z = (float2)(z.x * z.x - z.y * z.y - 0.12f, 2 * z.x * z.y + 0.74f);
    turns++;
  }
  out[row * n + column] = turns;
}
