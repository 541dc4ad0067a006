#pragma once

#include <string>
#include <vector>

namespace clgauge {

/// What a file of clgauge trace holds. Times are in ns.
struct SavedTrace {
  enum class Activity { kernel, transfer, build };

  struct Device {
    std::string name;
    double busy = 0;
    double idle = 0;
    bool is_estimated = false;
  };
  struct Operation {
    Activity activity = Activity::kernel;
    std::string name;
    /// The sizes, the host memory or the options, which tell two of one name apart.
    std::string detail;
    std::string device{};
    double calls = 0;
    double total = 0;
    /// 0 where unknown.
    double median = 0;
    double bytes = 0;
    bool is_estimated = false;
    /// The interquartile range over the median; 0 where unknown.
    double spread = 0;
    /// The total without disturbances, for a kernel. Otherwise, and in older files, the total.
    double steady_total = 0;
  };
  struct Span {
    double start;
    double end;
  };
  struct Lane {
    Activity activity;
    std::string name;
    /// At least one, the earliest first.
    std::vector<Span> spans{};
  };

  std::string file;
  std::vector<std::string> command{};
  /// "exit status 0"
  std::string ending{};
  bool has_failed = false;
  /// Empty in older files.
  std::string date{};
  double elapsed = 0;
  std::vector<Device> devices{};
  std::vector<Operation> operations{};
  /// One for each name.
  std::vector<Lane> lanes{};
  std::vector<std::string> notices{};
};

std::string to_string(SavedTrace::Activity activity);

/// By its first key.
bool starts_like_a_trace(std::string_view text);
/// Throws InputError.
SavedTrace parse_trace(const std::string& text, const std::string& file);

}  // namespace clgauge
