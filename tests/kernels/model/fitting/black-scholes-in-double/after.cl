#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double normal_below(double x) { return 0.5 * erfc(-M_SQRT1_2 * x); }

// The Black-Scholes price of a call.
kernel void call_price(global float* price, global const float* spot, global const float* strike,
                       global const float* years) {
  const uint i = get_global_id(0);
  const double s = spot[i], k = strike[i], t = years[i];
  const double spread = 0.3 * sqrt(t);
  const double d = (log(s / k) + (0.02 + 0.5 * 0.3 * 0.3) * t) / spread;
  price[i] = s * normal_below(d) - k * exp(-0.02 * t) * normal_below(d - spread);
}
