// Each point's squared distance to the nearest centre, by which the next centre is drawn.
kernel void seeding_cost(global float* costs, global const float4* points, global const float4* centres,
                         uint k) {
  const uint i = get_global_id(0);
  const float4 point = points[i];
  float least = INFINITY;
  for (uint c = 0; c < k; c++) {
    const float4 d = point - centres[c];
    least = fmin(least, dot(d, d));
  }
  costs[i] = least;
}
