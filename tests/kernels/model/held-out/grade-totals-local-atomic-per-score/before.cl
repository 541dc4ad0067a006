#define GROUP 256

// Adds up, for each group, the scores in each of four grades.
kernel void grade(global uint* counts, global const uchar* scores, uint n) {
  local uint totals[4];
  const uint item = get_local_id(0);
  if (item < 4) totals[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint4 mine = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    const uint score = scores[i], band = score / 64;
    mine += (uint4)(band == 0 ? score : 0, band == 1 ? score : 0, band == 2 ? score : 0, band == 3 ? score : 0);
  }
  atomic_add(totals, mine.x);
  atomic_add(totals + 1, mine.y);
  atomic_add(totals + 2, mine.z);
  atomic_add(totals + 3, mine.w);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < 4) counts[get_group_id(0) * 4 + item] = totals[item];
}
