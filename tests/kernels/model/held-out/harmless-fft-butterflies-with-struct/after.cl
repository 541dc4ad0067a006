#define POINTS 256

typedef struct { float re, im; } Complex;

Complex make(float re, float im) { Complex c = {re, im}; return c; }
Complex times(Complex a, Complex b) { return make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }

// A Stockham radix-2 transform of each row, with 128 work-items to a row.
kernel void fft(global float2* out, global const float2* in) {
  local float re[POINTS], im[POINTS];
  const uint t = get_local_id(0), base = get_group_id(0) * POINTS;
  for (uint part = 0; part < 2; part++) {
    const float2 v = in[base + t + part * 128];
    re[t + part * 128] = v.x;
    im[t + part * 128] = v.y;
  }
  for (int stage = 0; stage < 8; stage++) {
    const uint span = 1u << stage;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint k = t & (span - 1), to = 2 * t - k;
    const float angle = k * native_divide(-M_PI_F, (float)span);
    const Complex even = make(re[t], im[t]);
    const Complex odd = times(make(re[t + 128], im[t + 128]), make(native_cos(angle), native_sin(angle)));
    barrier(CLK_LOCAL_MEM_FENCE);
    re[to] = even.re + odd.re;
    im[to] = even.im + odd.im;
    re[to + span] = even.re - odd.re;
    im[to + span] = even.im - odd.im;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + t] = (float2)(re[t], im[t]);
  out[base + t + 128] = (float2)(re[t + 128], im[t + 128]);
}
