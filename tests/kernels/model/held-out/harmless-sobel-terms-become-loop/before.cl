// The squared gradient of a picture with a border of one pixel.
kernel void sobel(global float* out, global const float* in, int w) {
  const int x = get_global_id(0), y = get_global_id(1), pitch = w + 2;
  const int c = (y + 1) * pitch + x + 1;
  const float gx = in[c - pitch + 1] - in[c - pitch - 1] + 2 * (in[c + 1] - in[c - 1]) + in[c + pitch + 1] - in[c + pitch - 1];
  const float gy = in[c + pitch - 1] - in[c - pitch - 1] + 2 * (in[c + pitch] - in[c - pitch]) + in[c + pitch + 1] - in[c - pitch + 1];
  out[y * w + x] = gx * gx + gy * gy;
}
