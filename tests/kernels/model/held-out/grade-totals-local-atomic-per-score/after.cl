#define GROUP 256

// Adds up, for each group, the scores in each of four grades.
kernel void grade(global uint* counts, global const uchar* scores, uint n) {
  local uint totals[4];
  const uint item = get_local_id(0);
  if (item < 4) totals[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    const uint score = scores[i];
    atomic_add(totals + score / 64, score);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < 4) counts[get_group_id(0) * 4 + item] = totals[item];
}
