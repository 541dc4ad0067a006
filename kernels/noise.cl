// Each work-item takes ROUNDS vectors of the `count` that there are.
#define EACH_VECTOR                                                                                  \
  for (size_t i = FIRST_VECTOR(0) + get_local_id(0), end = min((size_t)count, FIRST_VECTOR(1)); i < end; \
       i += get_local_size(0))

kernel void fill_noise(global floats* out, uint count, uint seed) { EACH_VECTOR out[i] = noise(i, seed); }

// Every `step`th word adds up to the difference of two values, which spares the host a pass over gigabytes.
kernel void fill_telescope(global uints* out, uint count, uint step) {
  EACH_VECTOR out[i] = scramble(indices_in(i), 0) - scramble(indices_in(i) + step, 0);
}

kernel void find_wrong(global uint* first_wrong, global const floats* in, uint count, float of_first,
                       float of_second, float rtol) {
  EACH_VECTOR {
    const floats wanted = of_first * noise(i, 1) + of_second * noise(i, 2);
    if (!all(fabs(in[i] - wanted) <= rtol * wanted)) atomic_min(first_wrong, (uint)i * LANES);
  }
}
