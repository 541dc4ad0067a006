#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/opencl/kernel.hpp"
#include "clgauge/results/tuning.hpp"

namespace clgauge {

struct TunedConfiguration {
  /// build_options() turns them into -D options.
  Settings parameters;
  LocalSize local;
  /// Those at which it was tuned.
  Settings sizes;
  /// Empty, unless it was tuned on another board of the same name, or with another driver. Then it says how
  /// they differ.
  std::string warning{};
};

/// A tune file, for look-ups. Tunings of the device's own board come first, and then those of other
/// boards with its name. The first use of one from another board or driver is warned of on standard error.
class TunedDatabase {
 public:
  /// Throws InputError.
  explicit TunedDatabase(const std::filesystem::path& file);

  using IsLegal = std::function<bool(const TunedConfiguration&)>;
  /// The winner at the nearest sizes that `is_legal` accepts. `name` is the spec's or the kernel's.
  std::optional<TunedConfiguration> find(std::string_view name, const DeviceInfo& device,
                                         const Settings& sizes, const IsLegal& is_legal = {}) const;

  /// The launch with the local size from the nearest sizes at which that is legal for it, or else with the
  /// heuristic's. Only winners with the `parameters` that its kernel was built with count.
  [[nodiscard]] Launch apply(const Launch& launch, const Settings& sizes,
                             const Settings& parameters = {}) const;

 private:
  std::vector<Tuning> tunings_;
};

}  // namespace clgauge
