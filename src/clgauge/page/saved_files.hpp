#pragma once

#include <string>
#include <vector>

#include "clgauge/compare/comparison.hpp"
#include "clgauge/core/device_info.hpp"

// Readers for the files that only a page reads back. Each throws InputError.

namespace clgauge::page {

enum class FileKind { run, tuning, comparison, trace, devices };

/// What is no JSON at all passes for a run, whose reader knows best what else it may be.
FileKind kind_of_file(const std::string& text, const std::string& file);

Comparison parse_comparison(const std::string& text, const std::string& file);
std::vector<DeviceInfo> parse_device_list(const std::string& text, const std::string& file);

/// Times are in ns.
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
  };
  struct Span {
    double start;
    double end;
  };
  struct Lane {
    Activity activity;
    std::string name;
    std::vector<Span> spans{};
  };

  std::string file;
  std::vector<std::string> command{};
  /// "exit status 0"
  std::string ending{};
  double elapsed = 0;
  std::vector<Device> devices{};
  std::vector<Operation> operations{};
  /// One for each name.
  std::vector<Lane> lanes{};
  std::vector<std::string> notices{};
};

SavedTrace parse_trace(const std::string& text, const std::string& file);

}  // namespace clgauge::page
