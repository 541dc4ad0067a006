kernel void logistic_loss(global float* losses, global const float* features, constant float2* lines,
                          uint models) {
  const uint i = get_global_id(0);
  const float feature = features[i];
  float loss = 0;
  for (uint m = 0; m < models; m++) loss += native_log(1 + native_exp(lines[m].x * feature + lines[m].y));
  losses[i] = loss;
}
