#include "clgauge/simulate/module/builtin_costs.hpp"

namespace clgauge::simulator {
namespace {

/// About the length of each function's usual path in a GPU's maths library.
struct MathFunction {
  /// With a space on both sides of each.
  llvm::StringRef names;
  double single_steps;
  double special_steps;
  double double_steps;
  /// -cl-fast-relaxed-math leaves only its special steps.
  bool has_native_form;
};

constexpr std::array math_functions{
    MathFunction{" divide recip ", 7, 1, 16, true},
    MathFunction{" sqrt rsqrt ", 5, 1, 15, true},
    MathFunction{" exp exp2 exp10 ", 9, 1, 26, true},
    MathFunction{" log log2 log10 ", 26, 1, 42, true},
    MathFunction{" sin cos ", 24, 1, 22, true},
    MathFunction{" tan sincos ", 32, 2, 36, true},
    MathFunction{" pow powr pown rootn ", 80, 2, 120, true},
    MathFunction{" sinpi cospi tanpi expm1 log1p tanh sinh cosh erf cbrt hypot ", 20, 2, 32, false},
    MathFunction{" asin acos atan asinpi acospi atanpi asinh acosh atanh ", 22, 2, 40, false},
    MathFunction{" atan2 atan2pi fmod remainder remquo ", 40, 2, 56, false},
    MathFunction{" erfc tgamma lgamma lgamma_r ", 80, 4, 100, false},
    MathFunction{" floor ceil trunc rint ", 0, 1, 4, false},
    MathFunction{" round fract modf ", 3, 1, 6, false},
    // For each element of their operands.
    MathFunction{" length distance normalize ", 3, 0.3, 6, true},
    MathFunction{" smoothstep frexp ldexp ", 8, 0.5, 12, false},
    MathFunction{" clamp mix cross sign fdim ", 2, 0, 2, false},
    // An operand's modifier does it.
    MathFunction{" fabs llvm.fabs ", 0, 0, 0, false},
};

bool is_among(llvm::StringRef name, llvm::StringRef names) {
  return names.contains((" " + name + " ").str());
}

OperationCost floating_cost(llvm::StringRef name, bool is_double, bool has_fast_math) {
  const bool is_native = name.consume_front("native_") || name.consume_front("half_") ||
                         name.consume_front("fast_") || has_fast_math;
  for (const auto& function : math_functions) {
    if (!is_among(name, function.names)) continue;
    if (is_double) return {.fp64 = function.double_steps, .integer = function.double_steps / 2};
    return {.fp32 = is_native && function.has_native_form ? 1 : function.single_steps,
            .special = function.special_steps};
  }
  return is_double ? OperationCost{.fp64 = 1} : OperationCost{.fp32 = 1};
}

}  // namespace

OperationCost builtin_cost(llvm::StringRef name, const llvm::Type& element, bool has_fast_math) {
  // An intrinsic ends with its type: llvm.fabs.f32.
  if (name.startswith("llvm.")) name = name.rsplit('.').first;
  if (element.isFloatingPointTy()) return floating_cost(name, element.isDoubleTy(), has_fast_math);
  const double words = element.isIntegerTy(64) ? 2 : 1;
  if (is_among(name, " popcount clz ")) return {.special = words};
  const double steps = is_among(name, " clamp mul_hi mad_hi abs_diff hadd rhadd ") ? 2
                       : name.endswith("_sat") || name.endswith(".sat")            ? 3
                                                                                   : 1;
  return {.integer = steps * words};
}

}  // namespace clgauge::simulator
