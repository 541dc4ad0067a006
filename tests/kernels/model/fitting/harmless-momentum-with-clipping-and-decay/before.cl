kernel void momentum(global float* weights, global float* speeds, global const float* gradients, float rate) {
  const uint i = get_global_id(0);
  const float weight = weights[i], gradient = gradients[i];
  const float speed = 0.9f * speeds[i] + gradient;
  speeds[i] = speed;
  weights[i] = weight - rate * speed;
}
