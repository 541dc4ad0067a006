#include "clgauge/measure/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clgauge/measure/memory_commands.hpp"
#include "clgauge/opencl/program_cache.hpp"

namespace clgauge {
namespace {

/// Integers wrap as they do on the device; floating values are summed in double.
template <class T>
T reduce_lane(const Bytes& partials, std::size_t lane, std::size_t lanes, Reduction reduction) {
  using Value = std::conditional_t<std::is_integral_v<T>, T, double>;
  using Sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
  Sum sum = 0;
  auto extreme = static_cast<Value>(load_scalar<T>(partials, lane));
  for (auto i = lane; i < partials.size() / sizeof(T); i += lanes) {
    const auto value = static_cast<Value>(load_scalar<T>(partials, i));
    if (std::isnan(static_cast<double>(value))) return static_cast<T>(value);
    sum += static_cast<Sum>(value);
    extreme = reduction == Reduction::min ? std::min(extreme, value) : std::max(extreme, value);
  }
  return reduction == Reduction::sum ? static_cast<T>(sum) : static_cast<T>(extreme);
}

Bytes reduce_partials(const Bytes& partials, ElementType type, Reduction reduction) {
  Bytes total(type.size());
  visit_scalar(type.scalar, [&]<class T>(T) {
    for (std::size_t lane = 0; lane < type.lanes; ++lane) {
      store_scalar(total, lane, reduce_lane<T>(partials, lane, type.stored_lanes(), reduction));
    }
  });
  return total;
}

std::string output_name(const ArgumentMemory& memory) {
  const auto& name = memory.argument().name;
  constexpr std::array functions{"", "sum", "min", "max"};
  const auto reduction = memory.plan().reduce;
  return reduction == Reduction::none
             ? name
             : fmt::format("{}({})", functions.at(static_cast<std::size_t>(reduction)), name);
}

std::optional<std::size_t> find_nan(const Bytes& values, ElementType type) {
  return visit_scalar(type.scalar, [&]<class T>(T) -> std::optional<std::size_t> {
    for (std::size_t i = 0; i < values.size() / sizeof(T); ++i) {
      if (std::isnan(static_cast<double>(load_scalar<T>(values, i))) &&
          i % type.stored_lanes() < type.lanes) {
        return i / type.stored_lanes();
      }
    }
    return std::nullopt;
  });
}

}  // namespace

Check check_stray_writes(const Memories& memories, const Kernel& kernel) {
  const auto& parameters = compiled(kernel).signature.parameters;
  for (const auto& memory : memories) {
    if (auto overrun = memory ? memory->find_overrun() : std::nullopt)
      return {Status::out_of_bounds, *overrun};
  }
  bool has_writable_alias = false;
  for (std::size_t i = 0; i < memories.size(); ++i)
    has_writable_alias = has_writable_alias || (!memories[i] && parameters[i] && parameters[i]->writable);
  for (std::size_t i = 0; i < memories.size(); ++i) {
    const bool may_write = !parameters[i] || parameters[i]->writable || has_writable_alias;
    if (memories[i] && memories[i]->plan().access == Access::in && may_write &&
        !memories[i]->is_unchanged()) {
      return Check::wrong(
          fmt::format(R"(the kernel changed {}, whose access is "in"; if it should, say "inout")",
                      memories[i]->argument().name));
    }
  }
  return {};
}

Check check_plausible(const ArgumentMemory& memory, const Bytes& output) {
  if (output.size() > 1 && is_all_poison(output))
    return Check::wrong(output_name(memory) + " was never written");
  const auto type = memory.argument().type;
  const bool is_exact = !is_floating(type.scalar) && type.lanes == type.stored_lanes();
  if (const auto offset = is_exact ? find_leftover_poison(output) : std::nullopt) {
    return Check::wrong(fmt::format("{}[{}] was not written", output_name(memory), *offset / type.size()));
  }
  if (const auto index = find_nan(output, type)) {
    return Check::wrong(fmt::format("{}[{}] is NaN or was not written", output_name(memory), *index));
  }
  return {};
}

Bytes read_output(const ArgumentMemory& memory) {
  const auto reduction = memory.plan().reduce;
  return reduction == Reduction::none ? memory.read()
                                      : reduce_partials(memory.read(), memory.argument().type, reduction);
}

Check check_outputs(const Memories& memories, const ExpectedOutputs& expected, const Tolerance& tolerance,
                    bool strict) {
  Check overall{.compared =
                    std::ranges::any_of(expected, [](const auto& values) { return values.has_value(); })};
  for (std::size_t i = 0; i < memories.size(); ++i) {
    if (!memories[i] || memories[i]->plan().access == Access::in) continue;
    const auto& memory = *memories[i];
    Bytes reduced;
    const auto& output =
        memory.plan().reduce == Reduction::none ? memory.read() : reduced = read_output(memory);
    // A captured buffer may hold NaN where the program never wrote.
    if (memory.plan().expect && tolerance.rtol == 0.0 && tolerance.atol == 0.0 && output == expected[i])
      continue;
    auto check = expected[i] ? compare_elements(output, *expected[i], memory.argument().type, tolerance,
                                                output_name(memory))
                             : check_plausible(memory, output);
    if (check.passed()) continue;
    if (expected[i] || strict) return check;
    overall.message = check.message + '.';
  }
  return overall;
}

}  // namespace clgauge
