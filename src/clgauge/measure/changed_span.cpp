#include "clgauge/measure/changed_span.hpp"

#include <algorithm>
#include <cstring>

#include "clgauge/spec/data.hpp"

namespace clgauge {

std::optional<ByteSpan> span_changed_by_a_run(const ArgumentPlan& argument, const Bytes& initial) {
  constexpr std::size_t least_bytes = 1U << 20U;
  constexpr std::size_t page = 4096;
  const auto& memory = std::get<MemoryPlan>(argument.value);
  if (memory.image || initial.size() < least_bytes || !memory.expect ||
      !std::holds_alternative<FileFill>(*memory.expect))
    return std::nullopt;
  const auto expected = expected_data(argument);
  if (expected.size() != initial.size()) return std::nullopt;
  const auto is_unchanged = [&](std::size_t start) {
    return std::memcmp(&initial[start], &expected[start], std::min(page, initial.size() - start)) == 0;
  };
  std::size_t first = 0;
  auto last = (initial.size() - 1) / page * page;
  while (first < last && is_unchanged(first)) first += page;
  while (last > first && is_unchanged(last)) last -= page;
  return ByteSpan{first, std::min(last + page, initial.size()) - first};
}

}  // namespace clgauge
