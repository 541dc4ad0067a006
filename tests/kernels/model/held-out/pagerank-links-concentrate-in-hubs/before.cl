// One PageRank step. Every page has 8 incoming links.
kernel void pagerank(global float* out, global const float* ranks, global const uint* starts, global const uint* links) {
  const uint page = get_global_id(0), end = starts[page + 1];
  float sum = 0;
  for (uint e = starts[page]; e < end; e++) sum += ranks[links[e]];
  out[page] = 0.15f + 0.85f * sum;
}
