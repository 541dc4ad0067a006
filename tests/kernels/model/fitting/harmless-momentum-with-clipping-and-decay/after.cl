kernel void momentum(global float* weights, global float* speeds, global const float* gradients, float rate) {
  const uint i = get_global_id(0);
  const float weight = weights[i], gradient = clamp(gradients[i], -1.0f, 1.0f) + 0.001f * weight;
  const float speed = 0.9f * speeds[i] + gradient;
  speeds[i] = speed;
  weights[i] = weight - rate * (gradient + 0.9f * speed);
}
