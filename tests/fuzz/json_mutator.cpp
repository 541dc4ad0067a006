#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "clgauge/core/generator.hpp"
#include "clgauge/results/json.hpp"

// Changing bytes seldom leaves valid JSON, and so would test little but the JSON library.

namespace clgauge::fuzz {
namespace {

void collect_values(Json& parent, std::vector<Json*>& values) {
  for (auto& child : parent) {
    values.push_back(&child);
    if (child.is_structured()) collect_values(child, values);
  }
}

/// Replaces one value in one line. False if that line is no JSON object.
bool change_a_value(std::string& text, Generator& generator) {
  static const auto edges = Json::parse(R"([null, true, -1, 0, 1, 3, 0.5, 1e308, -1e308, 5e-324, 4294967296,
    18446744073709551615, "", "ok", "crashed", "driver", "heuristic", {}, [], [0], [2], [0, 99], [1, 1, 1]])");
  const auto end = text.find('\n', generator.below(text.size()));
  if (end == std::string::npos || end == 0) return false;
  const auto start = text.rfind('\n', end - 1) + 1;
  auto line = Json::parse(text.substr(start, end - start), nullptr, false);
  if (!line.is_object() || line.empty()) return false;
  std::vector<Json*> values;
  collect_values(line, values);
  Json other = generator.below(4) == 0 ? *values[generator.below(values.size())]
                                       : edges[generator.below(edges.size())];
  *values[generator.below(values.size())] = std::move(other);
  text.replace(start, end - start, dump_compact(line));
  return true;
}

}  // namespace
}  // namespace clgauge::fuzz

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  clgauge::Generator generator(seed);
  std::string text(data, data + size);
  if (text.empty() || generator.below(4) == 0 || !clgauge::fuzz::change_a_value(text, generator) ||
      text.size() > max_size)
    return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(text, data);
  return text.size();
}
