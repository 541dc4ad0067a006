#include "clgauge/trace/host/recipe_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/results/json.hpp"
#include "clgauge/source/source_lines.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// `words` start after the opening bracket.
std::vector<std::string> bracketed_arguments(std::span<const std::string> words) {
  std::vector<std::string> arguments(1);
  int depth = 1;
  for (const auto& word : words) {
    depth += word == "(" ? 1 : word == ")" ? -1 : 0;
    if (depth == 0) break;
    if (word == "," && depth == 1) {
      arguments.emplace_back();
    } else {
      arguments.back() += word;
    }
  }
  return arguments;
}

std::string scalar_names_of(const Recording::KernelLaunch& launch) {
  std::vector<std::string> names;
  for (const auto& [record, name, value] : launch.arguments) {
    if (record.kind == layer::ArgumentRecord::Kind::value && record.has_type && record.type.lanes == 1)
      names.push_back(name);
  }
  return joined(names, ", ");
}

}  // namespace

std::vector<std::string> required_size_in(const Compilation& compilation, const std::string& kernel) {
  std::vector<std::string> heading;
  SourceLineReader reader(compilation.text);
  while (const auto line = reader.next()) {
    for (auto& word : line->directive.empty() ? source_words(line->code) : std::vector<std::string>()) {
      if (word == "{" && std::ranges::count(heading, kernel) > 0) {
        const auto attribute = std::ranges::find(heading, "reqd_work_group_size");
        if (heading.end() - attribute > 2) return bracketed_arguments({attribute + 2, heading.end()});
      }
      word == ";" || word == "{" || word == "}" ? heading.clear() : heading.push_back(std::move(word));
    }
  }
  return {};
}

std::string recipe_draft(const Recording::KernelLaunch& launch, const Compilation& compilation,
                         const Settings& macros) {
  const auto scalars = scalar_names_of(launch);
  Json recipe{
      {"note",
       "Add values to the macros that may vary, and remove the others. Then say how the sizes follow." +
           (scalars.empty() ? "" : " Expressions may also use " + scalars + '.')},
      {"kernel", launch.kernel},
      {"parameters", Json::object()},
      {"constraints", Json::array()}};
  for (const auto& [name, value] : macros) recipe["parameters"][name] = {std::get<std::int64_t>(value)};
  auto required = required_size_in(compilation, launch.kernel);
  required.resize(3);
  for (std::size_t axis = 0; axis < launch.shape.global.dimensions(); ++axis) {
    recipe["global"].push_back(fmt::format("own_global_{}", "xyz"[axis]));
    if (launch.shape.local.empty() || !launch.note(layer::NoteRecord::Topic::keeps_local_size)) continue;
    const bool is_macro = find_setting(macros, required[axis]) != nullptr;
    recipe["local"].push_back(is_macro ? required[axis] : fmt::format("own_local_{}", "xyz"[axis]));
  }
  return dump_readable(recipe);
}

}  // namespace clgauge
