kernel void nearest_centre(global uint* labels, global const float2* points, constant float2* centres,
                           uint k) {
  const uint i = get_global_id(0);
  const float2 point = points[i];
  float least = INFINITY;
  uint label = 0;
  for (uint c = 0; c < k; c++) {
    const float2 d = point - centres[c];
    const float squared = pow(d.x, 2.0f) + pow(d.y, 2.0f);
    if (squared < least) {
      least = squared;
      label = c;
    }
  }
  labels[i] = label;
}
