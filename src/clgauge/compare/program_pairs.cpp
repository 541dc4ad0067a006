#include "clgauge/compare/program_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/compare/common_clock.hpp"
#include "clgauge/compare/launcher.hpp"
#include "clgauge/compare/run_set.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// 1.7 takes only a bare number. Later versions prefer "0.05s", but take this too.
constexpr std::string_view short_min_time = "--benchmark_min_time=0.05";

class ProgramPairs : public PairSource {
 public:
  explicit ProgramPairs(ProgramPairOptions options)
      : options_(std::move(options)), launcher_(options_.device, options_.timeout) {
    for (const std::size_t side : {0, 1}) list_benchmarks(side);
    if (std::ranges::none_of(names_, [&](const auto& name) { return is_common(name); })) {
      throw InputError(printable(fmt::format(
          "{} and {} have no benchmark in common: they list '{}' and '{}'. Give two builds of one suite.",
          options_.programs[0], options_.programs[1], names_.front(), names_.back())));
    }
  }

  std::vector<Entry> entries() const override {
    std::vector<Entry> common(names_.size());
    std::ranges::transform(names_, common.begin(), [&](const auto& name) {
      return Entry{name, is_common(name)};
    });
    return common;
  }

  BothSides<SideOutcome> measure(std::size_t entry, std::size_t first) override {
    BothSides<SideOutcome> outcomes;
    latest_ = {};
    for (const auto side : {first, 1 - first}) {
      if (listed_[side].contains(names_[entry])) outcomes[side] = run_benchmark(side, names_[entry]);
    }
    for (const auto& warning : use_common_clock({&latest_.front(), &latest_.back()}, options_.figure)) {
      warn_once(warning);
      for (const std::size_t side : {0, 1}) {
        if (outcomes[side].measured())
          outcomes[side] = outcome_of(latest_[side].benchmarks.front(), options_.figure);
      }
    }
    warn_of_other_devices();
    return outcomes;
  }

 private:
  bool is_common(const std::string& name) const {
    return listed_[0].contains(name) && listed_[1].contains(name);
  }

  void warn_once(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }

  /// Each program opens its own device, and a wrapper may give it another driver.
  void warn_of_other_devices() {
    if (latest_[0].device.name.empty() || latest_[1].device.name.empty()) return;
    for (const auto& [fact, base, next] : compare_devices(latest_[0].device, latest_[1].device).differences) {
      warn_once(fmt::format("the devices differ: the {} is {} for {}, and {} for {}.", fact, base,
                            options_.programs[0], next, options_.programs[1]));
    }
  }

  bool user_gave(std::string_view flag) const {
    return std::ranges::any_of(options_.arguments, [&](const auto& word) { return word.starts_with(flag); });
  }

  Launcher::Ending run_program(std::size_t side, const std::vector<std::string>& flags) const {
    std::vector words{options_.programs[side]};
    words.insert(words.end(), options_.arguments.begin(), options_.arguments.end());
    words.insert(words.end(), flags.begin(), flags.end());
    return launcher_.run(words);
  }

  void list_benchmarks(std::size_t side) {
    std::vector<std::string> flags{"--benchmark_list_tests=true"};
    if (!options_.filter.empty()) flags.push_back("--benchmark_filter=" + options_.filter);
    const auto ending = run_program(side, flags);
    const auto names = split(ending.output, "\r\n");
    if (ending.failure || names.empty()) {
      throw InputError(
          printable(fmt::format("{}: --benchmark_list_tests gave no benchmarks: {}. Give a Google Benchmark "
                                "program, and a filter that "
                                "matches.",
                                options_.programs[side], ending.failure.value_or("it printed nothing"))));
    }
    for (const auto& name : names) {
      if (!listed_[side].insert(name).second) {
        warnings.push_back(fmt::format(
            "several benchmarks are named {}, and only the first is compared. Rename them.", name));
      } else if (!is_common(name)) {
        names_.push_back(name);
      }
    }
  }

  SideOutcome run_benchmark(std::size_t side, const std::string& name) {
    const auto file = launcher_.scratch() / "run.json";
    std::filesystem::remove(file);
    std::vector<std::string> flags{"--benchmark_filter=" + pattern_for_exactly(name),
                                   "--benchmark_out=" + file.string(), "--benchmark_out_format=json"};
    if (!user_gave("--benchmark_min_time")) flags.emplace_back(short_min_time);
    // Our rounds are the replication. Other programs refuse the flag, so it waits until one has shown itself.
    if (is_clgauge_[side] && !user_gave("--processes")) flags.emplace_back("--processes=1");
    const auto ending = run_program(side, flags);
    // What a program prints as it starts is among its listed names.
    if (ending.errors.find("Failed to match any benchmarks") != std::string::npos ||
        ending.errors.find("matches no benchmark") != std::string::npos) {
      warnings.push_back(
          fmt::format("'{}' is listed, but cannot be run by that name, and is left out.", name));
      return {};
    }
    try {
      const auto& run = latest_[side] = read_recorded_run(file, options_.figure);
      is_clgauge_[side] = run.from_clgauge;
      const auto outcome = run.benchmarks.empty() ? SideOutcome::of_failure("the program reported nothing")
                                                  : outcome_of(run.benchmarks.front(), options_.figure);
      const bool says_why = !run.benchmarks.empty() && outcome.state == SideOutcome::State::failed;
      return ending.failure && !says_why ? SideOutcome::of_failure(*ending.failure) : outcome;
    } catch (const InputError& error) {
      return SideOutcome::of_failure(ending.failure.value_or(error.what()));
    }
  }

  ProgramPairOptions options_;
  Launcher launcher_;
  std::vector<std::string> names_;
  BothSides<std::set<std::string>> listed_;
  BothSides<bool> is_clgauge_{};
  BothSides<RecordedRun> latest_;
};

}  // namespace

std::unique_ptr<PairSource> program_pairs(ProgramPairOptions options) {
  return std::make_unique<ProgramPairs>(std::move(options));
}

}  // namespace clgauge
