#define POINTS 256

// A Stockham radix-2 transform of each row, with 128 work-items to a row.
kernel void fft(global float2* out, global const float2* in) {
  local float re[POINTS], im[POINTS];
  const uint t = get_local_id(0), base = get_group_id(0) * POINTS;
  for (uint part = 0; part < 2; part++) {
    const float2 v = in[base + t + part * 128];
    re[t + part * 128] = v.x;
    im[t + part * 128] = v.y;
  }
  for (uint span = 1; span < POINTS; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint k = t & (span - 1), to = 2 * t - k;
    const float angle = k * native_divide(-M_PI_F, (float)span);
    const float c = native_cos(angle), s = native_sin(angle);
    const float ar = re[t], ai = im[t], br = re[t + 128], bi = im[t + 128];
    const float tr = br * c - bi * s, ti = br * s + bi * c;
    barrier(CLK_LOCAL_MEM_FENCE);
    re[to] = ar + tr;
    im[to] = ai + ti;
    re[to + span] = ar - tr;
    im[to + span] = ai - ti;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + t] = (float2)(re[t], im[t]);
  out[base + t + 128] = (float2)(re[t + 128], im[t + 128]);
}
