float normal_below(float x) { return 0.5f * erfc(-0.70710678f * x); }

// The Black-Scholes price of a call.
kernel void call_price(global float* price, global const float* spot, global const float* strike,
                       global const float* years) {
  const uint i = get_global_id(0);
  const float s = spot[i], k = strike[i], t = years[i];
  const float spread = 0.3f * sqrt(t);
  const float d = (log(s / k) + (0.02f + 0.5f * 0.3f * 0.3f) * t) / spread;
  price[i] = s * normal_below(d) - k * exp(-0.02f * t) * normal_below(d - spread);
}
