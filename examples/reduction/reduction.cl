// Both kernels leave partial sums, which the host adds up.

kernel void sum_reference(global float* partials, global const float* in, local float* scratch, uint n) {
  const size_t length = (n + get_global_size(0) - 1) / get_global_size(0), first = get_global_id(0) * length;
  float sum = 0;
  for (size_t i = first; i < min(first + length, (size_t)n); i++) sum += in[i];
  partials[get_global_id(0)] = sum;
}

#ifdef LOADS
// One partial sum for each work-group, of any size.
kernel void sum(global float* restrict partials, global const float* restrict in, local float* scratch, uint n) {
  const uint item = get_local_id(0), size = get_local_size(0);
  const size_t first = get_group_id(0) * size * LOADS + item;
  float own = 0;
#pragma unroll
  for (uint load = 0; load < LOADS; load++) own += first + load * size < n ? in[first + load * size] : 0;
  scratch[item] = own;
  for (uint active = size; active > 1; active = (active + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active / 2) scratch[item] += scratch[item + (active + 1) / 2];
  }
  if (item == 0) partials[get_group_id(0)] = scratch[0];
}
#endif
