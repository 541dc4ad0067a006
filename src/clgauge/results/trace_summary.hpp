#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/measurement.hpp"
#include "clgauge/core/settings.hpp"
#include "clgauge/trace/wire/records.hpp"

namespace clgauge {

struct Ending {
  int status = 0;
  /// 0 unless one killed the program.
  int signal = 0;
  Nanoseconds elapsed{};
};

/// What the tables and the file say of a traced run. Each list has the most time first.
struct TraceSummary {
  struct Device {
    std::string name;
    bool shares_host_memory = false;
    Nanoseconds busy{};
    /// Between its first command and its last.
    Nanoseconds idle{};
    bool is_estimated = false;
    bool is_timed = true;
  };

  struct Operation {
    std::string name;
    /// An index in `devices`.
    std::size_t device = 0;
    std::uint64_t calls = 0;
    std::uint64_t timed_calls = 0;
    /// The times are of the timed calls, and if this is set, of those that sampling skipped.
    bool is_estimated = false;
    Nanoseconds total{};
    /// With each launch at the lower quartile of its size.
    Nanoseconds steady_total{};
    Nanoseconds median{};
    /// The interquartile range over the median.
    double spread = 0;
    /// Of the time of all kernels and transfers.
    double share = 0;

    layer::Key program = 0;
    /// Empty where they vary.
    Extent global{};
    /// Empty where the driver chose, and nothing where they vary.
    std::optional<Extent> local{};
    bool is_tuned = false;

    std::uint64_t bytes = 0;
    layer::HostMemory host_memory = layer::HostMemory::none;

    double bytes_per_second() const {
      return total.count() > 0 ? static_cast<double>(bytes) / Seconds(total).count() : 0;
    }
  };

  /// All builds of one source with one set of options.
  struct Builds {
    layer::Key program = 0;
    /// Those that were launched.
    std::vector<std::string> kernels;
    std::string options;
    bool from_source = false;
    std::uint64_t count = 0;
    std::uint64_t failures = 0;
    Nanoseconds total{};
  };

  struct Hint {
    std::string kind;
    std::string message;
  };

  struct Captured {
    layer::Key launch = 0;
    std::string kernel;
    layer::Shape shape;
    /// Empty if there is none.
    std::string spec{};
    /// Why there is no spec, or why its local size will stay.
    std::string reason{};
    /// The integers that a recipe could vary.
    Settings macros{};
  };

  struct Change {
    layer::Key launch = 0;
    std::string kernel;
    layer::Shape shape;
    /// How many launches had `tuned_local`.
    std::uint64_t launches = 0;
    Extent tuned_local{};
    /// Why the others did not.
    std::string reason{};
    Extent tuned_global{};
    /// Those that the kernel was built again with.
    Settings parameters{};
  };

  std::vector<std::string> command;
  Ending ending;
  bool is_preloaded = false;
  std::size_t processes = 0;
  std::vector<Device> devices;
  std::vector<Operation> kernels;
  std::vector<Operation> transfers;
  std::vector<Builds> builds;
  std::vector<Hint> hints;
  std::vector<std::string> warnings;
  /// With --capture.
  std::optional<std::vector<Captured>> captures;
  std::string tune_command;
  /// With --apply.
  std::optional<std::vector<Change>> changes;
};

}  // namespace clgauge
