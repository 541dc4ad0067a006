kernel void saxpy(global float* y, global const float* x, float a, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
}

kernel void transpose(global float* out, global const float* in, uint width, uint height) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

// Sums the bits as integers, so that the total is exact in any order. Any local size works.
kernel void reduce(global uint* total, global const uint* in, local uint* partial, uint n) {
  const uint item = get_local_id(0);
  partial[item] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
  for (uint active = get_local_size(0); active > 1; active = (active + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active / 2) partial[item] += partial[item + (active + 1) / 2];
  }
  if (item == 0) atomic_add(total, partial[0]);
}
