void store_group_sum(global float* sums, local float* part, float value) {
  const uint item = get_local_id(0);
  part[item] = value;
  for (uint width = 128; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) part[item] += part[item + width];
  }
  if (item == 0) sums[get_group_id(0)] = part[0];
}

kernel void update(global float4* x, global float4* r, global const float4* p, global const float4* q,
                   float alpha) {
  const uint i = get_global_id(0);
  const float4 solution = x[i] + alpha * p[i], residual = r[i] - alpha * q[i];
  x[i] = solution;
  r[i] = residual;
}

kernel void squared_norm(global float* norms, global const float4* r) {
  local float part[256];
  const float4 residual = r[get_global_id(0)];
  store_group_sum(norms, part, dot(residual, residual));
}
