#include "clgauge/core/measurement.hpp"

#include <algorithm>
#include <array>

namespace clgauge {

std::string to_string(Status status) {
  constexpr std::array names{"ok",           "invalid",       "build_failed", "launch_failed",
                             "wrong_result", "out_of_bounds", "crashed",      "timeout"};
  return names.at(static_cast<std::size_t>(status));
}

double Measurement::uncertainty() const {
  return median.count() > 0 ? std::max(high - median, median - low) / median : 0;
}

Measurement Measurement::failure(Status status, std::string message) {
  Measurement failed;
  failed.status = status;
  failed.message = std::move(message);
  return failed;
}

}  // namespace clgauge
