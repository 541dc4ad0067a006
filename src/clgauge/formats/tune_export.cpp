#include "clgauge/formats/tune_export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "clgauge/render/text/tune_tables.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::string c_identifier(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  const auto name = joined(split(spaced, " "), "_");
  return name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 ? 'k' + name : name;
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    // '?' could start a trigraph.
    const bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += plain ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return literal + '"';
}

void add_names(std::vector<std::string>& names, const Settings& settings) {
  for (const auto& setting : settings) {
    if (std::ranges::count(names, setting.first) == 0) names.push_back(setting.first);
  }
}

std::string c_value(const Setting& value) {
  return std::holds_alternative<std::string>(value) ? c_string(to_string(value)) : to_string(value);
}

std::string c_macros(const std::string& prefix, const TuningTrial& best) {
  std::string text;
  for (const auto& [name, value] : best.parameters)
    text += fmt::format("#define {}_{} {}\n", prefix, c_identifier(name), c_value(value));
  for (std::size_t d = 0; d < best.local.dimensions(); ++d) {
    text += fmt::format("#define {}_local_{} {}\n", prefix, "xyz"[d], best.local[d]);
  }
  return text;
}

std::string c_table(const std::string& prefix, const std::vector<const Tuning*>& tunings) {
  std::vector<std::string> sizes;
  for (const auto* const tuning : tunings) add_names(sizes, tuning->sizes);
  auto text = fmt::format("static const struct {}_tuning {{\n  const char* device;\n", prefix);
  for (const auto& size : sizes) text += fmt::format("  double size_{};\n", c_identifier(size));
  text += fmt::format(
      "  const char* options;\n  unsigned dimensions; /* 0: pass NULL as the local size */\n"
      "  size_t local[3];\n  const char* board; /* CL_DEVICE_BOARD_NAME_AMD, or empty */\n"
      "  unsigned compute_units;\n  double memory_bytes; /* varies a little between boots */\n}} "
      "{}_tunings[] = {{\n",
      prefix);
  for (const auto* const tuning : tunings) {
    text += "  {" + c_string(tuning->device.name);
    for (const auto& size : sizes) {
      const auto* const value = find_setting(tuning->sizes, size);
      text += ", " + (value != nullptr ? c_value(*value) : "0");
    }
    const auto& local = tuning->best->local;
    text += fmt::format(", {}, {}, {{{}, {}, {}}}, {}, {}, {}.0}},\n",
                        c_string(build_options(tuning->best->parameters)), local.dimensions(), local[0],
                        local[1], local[2], c_string(tuning->device.board_name), tuning->device.compute_units,
                        tuning->device.global_memory_bytes);
  }
  return text + "};\n";
}

std::string csv_settings(const Settings& settings, const std::vector<std::string>& names) {
  std::string cells;
  for (const auto& name : names) {
    const auto* const value = find_setting(settings, name);
    cells += ',';
    if (value != nullptr)
      cells += std::holds_alternative<std::string>(*value) ? csv_text(to_string(*value)) : to_string(*value);
  }
  return cells;
}

}  // namespace

std::string tunings_as_c_header(const std::vector<Tuning>& tunings) {
  std::map<std::string, std::vector<const Tuning*>> by_name;
  for (const auto& tuning : tunings) {
    if (tuning.best) by_name[tuning.name].push_back(&tuning);
  }
  std::string text = "/* The fastest configurations that clgauge tune found. */\n#include <stddef.h>\n";
  std::map<std::string, int> uses;
  for (const auto& [name, group] : by_name) {
    auto prefix = c_identifier(name);
    if (const auto use = ++uses[prefix]; use > 1) prefix += fmt::format("_{}", use);
    text += fmt::format("\n#ifndef {0}_tuning_count\n#define {0}_tuning_count {1}\n{2}{3}#endif\n", prefix,
                        group.size(), group.size() == 1 ? c_macros(prefix, *group.front()->best) : "",
                        c_table(prefix, group));
  }
  return text;
}

std::string tunings_as_csv(const std::vector<Tuning>& tunings) {
  std::vector<std::string> sizes;
  std::vector<std::string> parameters;
  for (const auto& tuning : tunings) {
    add_names(sizes, tuning.sizes);
    for (const auto& trial : tuning.trials) add_names(parameters, trial.parameters);
  }
  std::string text = "name,device";
  for (const auto& size : sizes) text += ',' + csv_text("size:" + size);
  for (const auto& parameter : parameters) text += ',' + csv_text("parameter:" + parameter);
  text += ",local,status,time_ns,best,message,board,compute_units,memory_bytes\n";
  for (const auto& tuning : tunings) {
    for (const auto& trial : tuning.trials) {
      const bool is_best = is_same_candidate(trial, tuning.best);
      const auto& result = (is_best ? *tuning.best : trial).measurement;
      text += fmt::format(
          "{},{}{}{},{},{},{},{:d},{},{},{},{}\n", csv_text(tuning.name), csv_text(tuning.device.name),
          csv_settings(tuning.sizes, sizes), csv_settings(trial.parameters, parameters),
          to_string(trial.local), to_string(result.status),
          result.ok() ? fmt::format("{}", result.median.count()) : "", is_best, csv_text(result.message),
          csv_text(tuning.device.board_name), tuning.device.compute_units, tuning.device.global_memory_bytes);
    }
  }
  return text;
}

}  // namespace clgauge
