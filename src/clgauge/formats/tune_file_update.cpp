#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "clgauge/formats/tune_file.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/results/objective.hpp"
#include "clgauge/results/trial_settings.hpp"
#include "clgauge/results/tuned_versions.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

enum class Completeness { no_winner, interrupted, finished };

Completeness completeness_of(const Tuning& tuning) {
  if (!tuning.best) return Completeness::no_winner;
  return tuning.interrupted ? Completeness::interrupted : Completeness::finished;
}

/// For two tunings of one name and sizes. They may differ by an edit to the kernel's own file.
bool are_of_the_same_work(const Tuning& left, const Tuning& right) {
  const bool is_an_edit = left.spec && right.spec && left.spec->source == right.spec->source &&
                          left.spec->work_fingerprint == right.spec->work_fingerprint;
  return (left.fingerprint == right.fingerprint || is_an_edit) && left.objective == right.objective &&
         are_of_one_board(left, right);
}

bool leaves_out_the_winner(const Tuning& later, const Tuning& earlier) {
  if (later.standard == Standard::recording || later.fingerprint != earlier.fingerprint) return false;
  if (!earlier.best || cost_of(*later.best, later.objective) <= cost_of(*earlier.best, later.objective))
    return false;
  return std::ranges::none_of(
      later.trials, [&](const TuningTrial& trial) { return have_same_choice(trial, *earlier.best); });
}

void warn_of(const std::filesystem::path& path, const Tuning& tuning, std::string_view fate) {
  print_notice(printable(fmt::format("warning: {}: the earlier tuning of {} {}.", path.string(),
                                     trim(tuning.name + ' ' + to_string(tuning.sizes)), fate)));
}

}  // namespace

std::vector<Tuning> tunings_already_in(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error || size == 0) return {};
  try {
    return read_tune_file(path);
  } catch (const InputError& refusal) {
    throw InputError(fmt::format(
        "{} It is left as it is; to write a new one, remove it or choose another name.", refusal.what()));
  }
}

void require_updatable(const std::filesystem::path& path, bool with_replays) {
  require_writable(path);
  const auto is_measured = [](const Tuning& one) { return one.standard != Standard::recording; };
  if (std::ranges::any_of(tunings_already_in(path), is_measured) && with_replays)
    throw InputError(path.string() +
                     ": holds measured results, which a replay could displace. Choose another --out.");
}

void update_tune_file(const std::filesystem::path& path, const std::vector<Tuning>& tunings) {
  std::vector<const Tuning*> kept;
  std::map<std::pair<std::string, Settings>, std::vector<std::size_t>> incoming;
  for (const auto& tuning : tunings) {
    incoming[{tuning.name, tuning.sizes}].push_back(kept.size());
    kept.push_back(&tuning);
  }
  const auto earlier_tunings = tunings_already_in(path);
  for (const auto& earlier : earlier_tunings) {
    const auto& rivals = incoming[{earlier.name, earlier.sizes}];
    const auto rival = std::ranges::find_if(
        rivals, [&](std::size_t i) { return are_of_the_same_work(tunings[i], earlier); });
    if (rival == rivals.end()) {
      kept.push_back(&earlier);
      continue;
    }
    const auto& later = tunings[*rival];
    if (completeness_of(later) >= completeness_of(earlier)) {
      if (leaves_out_the_winner(later, earlier))
        warn_of(path, earlier,
                "had a faster winner, which this search left out. The earlier command brings it back");
    } else if (later.interrupted && later.fingerprint == earlier.fingerprint && kept[*rival] == &later) {
      kept[*rival] = &earlier;  // The journal has the rest.
    } else {
      kept.push_back(&earlier);
    }
  }
  write_tune_file(path, kept);
}

}  // namespace clgauge
