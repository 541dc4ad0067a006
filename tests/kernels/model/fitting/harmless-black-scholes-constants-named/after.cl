#define RATE 0.02f
#define VOLATILITY 0.3f

float normal_below(float x) { return 0.5f * erfc(-M_SQRT1_2_F * x); }

// The Black-Scholes price of a call.
kernel void call_price(global float* price, global const float* spot, global const float* strike,
                       global const float* years) {
  const uint i = get_global_id(0);
  const float s = spot[i], k = strike[i], t = years[i];
  const float spread = VOLATILITY * sqrt(t);
  const float d = (log(s / k) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * t) / spread;
  price[i] = s * normal_below(d) - k * exp(-RATE * t) * normal_below(d - spread);
}
