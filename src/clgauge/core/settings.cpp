#include "clgauge/core/settings.hpp"

#include <fmt/format.h>

namespace clgauge {
namespace {

std::string join_settings(const Settings& settings, std::string_view prefix) {
  std::string text;
  for (const auto& [name, value] : settings) {
    text += fmt::format("{}{}{}={}", text.empty() ? "" : " ", prefix, name, to_string(value));
  }
  return text;
}

}  // namespace

std::string to_string(const Setting& setting) {
  auto text = std::visit([](const auto& value) { return fmt::format("{}", value); }, setting);
  const bool reads_as_integer = text.find_first_not_of("-0123456789") == std::string::npos;
  return std::holds_alternative<double>(setting) && reads_as_integer ? text + ".0" : text;
}

std::string to_string(const Settings& settings) { return join_settings(settings, ""); }

std::string build_options(const Settings& parameters) { return join_settings(parameters, "-D"); }

std::optional<double> number_in(const Setting& setting) {
  if (const auto* const whole = std::get_if<std::int64_t>(&setting)) return static_cast<double>(*whole);
  if (const auto* const real = std::get_if<double>(&setting)) return *real;
  return std::nullopt;
}

const Setting* find_setting(const Settings& settings, const std::string& name) {
  for (const auto& setting : settings) {
    if (setting.first == name) return &setting.second;
  }
  return nullptr;
}

}  // namespace clgauge
