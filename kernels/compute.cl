// CHAINS independent recurrences, because a single one would measure an operation's latency and not its rate.
// Every value reaches the output, and a and b are unknown to the compiler, so nothing can be dropped. Integer
// steps mix in the next chain, since a compiler may fold several steps of x * a + b into one.
// bench/compute.cpp has the host's twin of each STEP.

#ifdef HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// Lane by lane, since NVIDIA's compiler has the operators of half but none of its functions.
#define CONVERT_LANES(to_type, to, assign, from_type, from) \
  UNROLLED for (int lane = 0; lane < LANES; lane++)((to_type*)&to)[lane] assign(to_type)((from_type*)&from)[lane]
#else
#define CONVERT_LANES(to_type, to, assign, from_type, from) to assign CONVERT(to_type, from)
#endif
#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// HOST is the type of the arguments. X is a chain's, and Y that of its second value, where it has one.
#ifndef X
#define X HOST
#endif
#ifndef Y
#define Y X
#endif

#if defined(MULTIPLY_ADD)
#define operators(x, a, b) x * a + b
#define STEP x[chain] = MULTIPLY_ADD(x[chain], factors, addends)
#elif defined(MIXED)
#define STEP { y[chain] *= (Y)a; CONVERT_LANES(X, x[chain], +=, Y, y[chain]); }
#elif defined(SPECIAL)
#define STEP x[chain] += SPECIAL(y[chain]), y[chain] += b
#elif defined(INTEGER)
#define STEP x[chain] = x[chain] * NEXT + b
#elif defined(INTEGER_24)
#define STEP x[chain] = mad24(NEXT, (VECTOR(X))(chain % 2 ? b : a), x[chain])
#elif defined(DOT_PTX)
uint dot_bytes(uint first, uint second, uint sum) {
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(first), "r"(second));
  return sum;
}
#define STEP x[chain] = dot_bytes(NEXT, a, x[chain])
#elif defined(DOT_KHR)
#define STEP x[chain] += dot_4x8packed_ss_int(NEXT, a)
#elif defined(DOT_ARM)
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#define STEP x[chain] += arm_dot(as_char4(NEXT), as_char4(a))
#endif

#define NEXT x[(chain + 1) % CHAINS]
#define SEEDS_IN_ROW (COLUMNS / LANES)

kernel void recur(global VECTOR(HOST)* out, global const VECTOR(HOST)* seeds, HOST a, HOST b, uint rounds) {
  VECTOR(X) x[CHAINS];
  VECTOR(Y) y[CHAINS];
  UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
    VECTOR(HOST) seed = seeds[chain * SEEDS_IN_ROW + get_global_id(0) % SEEDS_IN_ROW];
    CONVERT_LANES(X, x[chain], =, HOST, seed);
    CONVERT_LANES(Y, y[chain], =, HOST, seed);
  }
  VECTOR(X) factors = (X)a, addends = (X)b;
#ifdef HALF
  // NVIDIA's second FP16 pipe cannot broadcast an operand, so the compiler must not know that the lanes are equal.
  factors += (X)0 * x[0], addends += (X)0 * x[0];
#endif
#pragma unroll 1
  for (uint round = 0; round < rounds; round++) {
    UNROLLED for (int step = 0; step < STEPS; step++) {
      UNROLLED for (int chain = 0; chain < CHAINS; chain++) STEP;
    }
  }
  VECTOR(HOST) sum = 0;
  UNROLLED for (int chain = 0; chain < CHAINS; chain++) CONVERT_LANES(HOST, sum, +=, X, x[chain]);
  out[get_global_id(0)] = sum;
}
