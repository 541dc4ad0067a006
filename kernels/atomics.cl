// With a `spread` of 0 all work-items share a counter. The compiler sees neither that nor the `one`, or it
// would merge their increments.
kernel void count_globally(global uint* counters, uint spread, uint one, uint rounds) {
  global uint* const counter = counters + get_global_id(0) * spread;
  for (uint round = 0; round < rounds; round++) atomic_add(counter, one);
}

kernel void count_locally(global uint* counters, uint spread, uint one, uint rounds, local uint* counts) {
  const uint item = get_local_id(0);
  counts[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint round = 0; round < rounds; round++) atomic_add(counts + item * spread, one);
  barrier(CLK_LOCAL_MEM_FENCE);
  counters[get_global_id(0)] = counts[item];
}
