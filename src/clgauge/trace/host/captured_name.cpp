#include "clgauge/trace/host/captured_name.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

constexpr std::size_t check_digits = 4;

}  // namespace

std::optional<CapturedName> CapturedName::parse(const std::string& kernel, const std::string& name) {
  const auto parts = split(name, "-");
  if (parts.size() != 3 || parts[2].size() != check_digits) return std::nullopt;
  const CapturedName parsed{std::strtoull(parts[1].c_str(), nullptr, 16), parts[2]};
  return parsed.text(kernel) == name ? std::optional(parsed) : std::nullopt;
}

std::string CapturedName::text(const std::string& kernel) const {
  return fmt::format("{}-{:016x}-{}", kernel, launch, check.substr(0, check_digits));
}

}  // namespace clgauge
