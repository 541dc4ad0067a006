#define GROUP 256

// Sorts each block of 24-bit keys by counting the smaller ones. Equal keys are told apart by their place.
kernel void rank_sort(global uint* out, global const uint* in) {
  local uint keys[GROUP];
  const uint item = get_local_id(0), value = in[get_global_id(0)], mine = value << 8 | item;
  keys[item] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint rank = 0;
  for (uint j = 0; j < GROUP; j++)
    if (keys[j] < mine) rank++;
  out[get_group_id(0) * GROUP + rank] = value;
}
