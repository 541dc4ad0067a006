#include "clgauge/core/settings.hpp"

#include <fmt/format.h>

namespace clgauge {

std::string to_string(const Setting& setting) {
  auto text = std::visit([](const auto& value) { return fmt::format("{}", value); }, setting);
  const bool reads_as_integer = text.find_first_not_of("-0123456789") == std::string::npos;
  return std::holds_alternative<double>(setting) && reads_as_integer ? text + ".0" : text;
}

std::string to_string(const Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings)
    text += (text.empty() ? "" : " ") + name + '=' + to_string(value);
  return text;
}

}  // namespace clgauge
