// A round's LOADS reads start at a place that the compiler cannot know, so it cannot keep them in registers.
#define START(round) ((round) * step % SPACING)

kernel void read_local(global uint* sums, global const uints* table, uint rounds, uint step,
                       local uints* copy) {
  const uint item = get_local_id(0);
  for (uint i = item; i < get_local_size(0) + LOADS * SPACING; i += get_local_size(0)) copy[i] = table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  uints even = 0, odd = 0;
  for (uint round = 0; round < rounds; round++) {
    local const uints* const from = copy + item + START(round);
    UNROLLED for (uint load = 0; load < LOADS; load += 2) {
      even += from[load * SPACING];
      odd += from[(load + 1) * SPACING];
    }
  }
  sums[get_global_id(0)] = sum_of_lanes(even + odd);
}

// All work-items read the same word, as constant memory is built for. Each must do its own sum with it.
kernel void read_constant(global uint* sums, constant uints* table, uint rounds, uint step) {
  const uint item = get_local_id(0);
  uints even = 0, odd = 0;
  for (uint round = 0; round < rounds; round++) {
    constant uints* const from = table + START(round);
    UNROLLED for (uint load = 0; load < LOADS; load += 2) {
      even += from[load * SPACING] ^ item;
      odd += from[(load + 1) * SPACING] ^ item;
    }
  }
  sums[get_global_id(0)] = sum_of_lanes(even + odd);
}
