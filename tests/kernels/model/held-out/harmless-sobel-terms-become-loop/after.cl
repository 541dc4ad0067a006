// The squared gradient of a picture with a border of one pixel.
kernel void sobel(global float* out, global const float* in, int w) {
  const int x = get_global_id(0), y = get_global_id(1), pitch = w + 2;
  global const float* corner = in + y * pitch + x;
  float gx = 0, gy = 0;
  for (int k = 0; k < 3; k++) {
    const float weight = k == 1 ? 2.0f : 1.0f;
    gx += weight * (corner[k * pitch + 2] - corner[k * pitch]);
    gy += weight * (corner[2 * pitch + k] - corner[k]);
  }
  out[y * w + x] = gx * gx + gy * gy;
}
