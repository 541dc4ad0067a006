float squared_distance(float4 a, float4 b) { return dot(a - b, a - b); }

float cost_of(float4 point, global const float4* centres, uint k) {
  float least = INFINITY;
  for (uint c = 0; c < k; c++) least = fmin(least, squared_distance(point, centres[c]));
  return least;
}

// Each point's squared distance to the nearest centre, by which the next centre is drawn.
kernel void seeding_cost(global float* costs, global const float4* points, global const float4* centres,
                         uint k) {
  const uint i = get_global_id(0);
  costs[i] = cost_of(points[i], centres, k);
}
