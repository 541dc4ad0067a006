#include "clgauge/tune/database.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "clgauge/formats/tune_file.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/tune/persistence/lookup.hpp"

namespace clgauge {
namespace {

/// A program may make the same look-up before each launch.
void warn_once(const std::string& sentence) {
  static std::mutex mutex;
  static std::set<std::string> said;
  const std::scoped_lock lock(mutex);
  if (said.insert(sentence).second) print_notice(printable("clgauge: warning: " + sentence));
}

}  // namespace

TunedDatabase::TunedDatabase(const std::filesystem::path& file) : tunings_(read_tune_file(file)) {
  // A program keeps this for as long as it runs, and needs only the winners.
  for (auto& tuning : tunings_) tuning.trials = tuning.leaders = std::vector<TuningTrial>();
}

std::optional<TunedConfiguration> TunedDatabase::find(std::string_view name, const DeviceInfo& device,
                                                      const Settings& sizes, const IsLegal& is_legal) const {
  for (const auto& [winner, tuning] : winners_near(tunings_, name, device, sizes)) {
    if (is_legal && !is_legal(winner)) continue;
    if (!winner.warning.empty()) warn_once(tuning->name + ": " + winner.warning);
    return winner;
  }
  return std::nullopt;
}

Launch TunedDatabase::apply(const Launch& launch, const Settings& sizes, const Settings& parameters) const {
  const auto suits_launch = [&](const TunedConfiguration& winner) {
    try {
      if (has_unequal_groups(launch.local(winner.local).grid(), launch.limits())) return false;
    } catch (const GridError&) {
      return false;
    }
    return std::ranges::is_permutation(winner.parameters, parameters);
  };
  const auto winner = find(launch.kernel().name(), launch.kernel().session().info(), sizes, suits_launch);
  return launch.local(winner ? winner->local : LocalSize::heuristic());
}

}  // namespace clgauge
