#include "clgauge/render/html/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/formats/explanation_file.hpp"
#include "clgauge/formats/gzip/gzip_file.hpp"
#include "clgauge/formats/saved_files.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/render/html/canvas.hpp"
#include "clgauge/render/html/sections.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge::page {
namespace {

constexpr std::size_t most_tuning_sections = 20;

Runs first_few(Runs runs) { return runs.first(std::min(runs.size(), distinct_styles)); }

Section with_notices(Section side_by_side, Runs runs) {
  // A label names the device, but not its driver.
  for (const auto* const run : first_few(runs)) {
    const auto devices =
        compare_devices(identity_of(run->report.device), identity_of(runs.front()->report.device));
    if (devices.is_same_name() && !devices.is_same()) {
      side_by_side.notices.push_back(fmt::format("warning: unlike {}, {} ran {}.",
                                                 runs.front()->recorded.file, run->recorded.file,
                                                 devices.phrase()));
    }
  }
  if (runs.size() > distinct_styles) {
    side_by_side.notices.push_back(
        fmt::format("These are the first {} of {} runs. For their trends, give their folder.",
                    distinct_styles, runs.size()));
  }
  return side_by_side;
}

/// By the device where that tells them apart, or else by the file.
std::vector<const Run*> labelled(std::vector<Run>& runs) {
  const auto file_name = [](const Run& run) {
    return std::filesystem::path(run.recorded.file).filename().string();
  };
  std::vector<DeviceIdentity> devices(runs.size());
  std::ranges::transform(runs, devices.begin(),
                         [](const Run& run) { return identity_of(run.report.device); });
  const auto device_name = [&](const Run& run) {
    return identity_of(run.report.device).label_among(devices);
  };
  std::map<std::string, std::size_t> uses;
  for (const auto& run : runs) {
    ++uses[device_name(run)];
    ++uses[file_name(run)];
  }
  std::vector<const Run*> pointers;
  for (auto& run : runs) {
    const auto device = device_name(run);
    const auto file = uses[file_name(run)] == 1 ? file_name(run) : run.recorded.file;
    run.label = !device.empty() && uses[device] == 1 ? device : joined({file, device}, " · ");
    pointers.push_back(&run);
  }
  return pointers;
}

/// Reads the inputs in turn. Runs wait until the end, since they are shown with each other.
class PageBuilder {
 public:
  explicit PageBuilder(const PageOptions& options) : options_(options), filter_{options.filter} {}

  void add(const std::filesystem::path& path) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return add_folder(path);
    const auto file = path.string();
    const auto text = read_plain_or_gzip(path, max_tune_file_bytes, "a page. Give a part of it");
    switch (kind_of_file(text, file)) {
      case FileKind::run:
        return add_run(parse_run(text, file));
      case FileKind::tuning:
        return add_tunings(parse_tune_file(text, path), file);
      case FileKind::comparison:
        return add_comparison(parse_comparison(text, file), file);
      case FileKind::trace:
        return others_.push_back(trace_section(parse_trace(text, file)));
      case FileKind::check:
        return others_.push_back(check_section(parse_checks(text, file), file));
      case FileKind::explanation:
        std::ranges::move(explanation_sections(parse_explanations(text, file)), std::back_inserter(others_));
        return;
      case FileKind::devices:
        return others_.push_back(device_list_section(parse_device_list(text, file), file));
    }
  }

  std::vector<Section> finish() && {
    const auto profiles = labelled(profiles_);
    const auto runs = labelled(runs_);
    std::vector<Section> sections;
    if (profiles.size() > 1)
      sections.push_back(with_notices(devices_side_by_side(first_few(profiles)), profiles));
    for (const auto* const profile : profiles)
      sections.push_back(device_section(*profile, kernels_under(*profile)));
    if (auto section = runs_side_by_side(first_few(runs)))
      sections.push_back(with_notices(std::move(*section), runs));
    for (const auto* const run : runs) sections.push_back(run_section(*run));
    std::ranges::move(others_, std::back_inserter(sections));
    if (sections.empty()) {
      throw InputError(fmt::format("--filter '{}' matches no name. It must match a whole one: try '*{}*'.",
                                   printable(options_.filter), printable(options_.filter)));
    }
    return sections;
  }

 private:
  template <class Named>
  void keep_matching(std::vector<Named>& list) const {
    if (options_.filter != "*")
      std::erase_if(list, [&](const Named& one) { return !filter_.matches(one.name); });
  }

  void add_kernel(const std::string& name, const DeviceInfo& device, std::map<std::string, double> counters,
                  bool is_tuned) {
    const double flops = counters["flops_per_second"];
    const double bytes = counters["bytes_per_second"];
    if (flops > 0 || bytes > 0) kernels_.push_back({name, identity_of(device), flops, bytes, is_tuned});
  }

  /// Those from its board, and those from another of its name that has no profile of its own here.
  std::vector<RooflineKernel> kernels_under(const Run& profile) const {
    auto kernels = kernels_;
    std::erase_if(kernels, [&](const RooflineKernel& kernel) {
      const auto against = [&](const Run& run) {
        return compare_devices(kernel.device, identity_of(run.report.device));
      };
      const bool has_own =
          std::ranges::any_of(profiles_, [&](const Run& run) { return against(run).is_same_board(); });
      return !(has_own ? against(profile).is_same_board() : against(profile).is_same_name());
    });
    return kernels;
  }

  void add_run(Run run) {
    const bool is_profile = run.is_device_profile();
    if (!is_profile) keep_matching(run.report.benchmarks);
    for (const auto& result : run.report.benchmarks) {
      const auto& row = run.rows.emplace_back(RunRow{result.overall(), result.short_name()});
      if (!is_profile && row.has_time()) add_kernel(row.name, run.report.device, row.counters, false);
    }
    if (!run.rows.empty()) (is_profile ? profiles_ : runs_).push_back(std::move(run));
  }

  void add_tunings(const std::vector<Tuning>& all, const std::string& file) {
    if (all.empty())
      throw InputError(file +
                       ": has no tunings, so there is nothing to show. Write one with clgauge tune --out.");
    auto tunings = name_tunings(all);
    if (options_.filter != "*")
      std::erase_if(tunings, [&](const NamedTuning& one) { return !filter_.matches(one.tuning->name); });
    if (tunings.size() > 1) others_.push_back(tunings_overview(tunings, file));
    if (tunings.size() > most_tuning_sections)
      others_.back().notices.push_back(
          fmt::format("Only the first {} have charts. Choose others with --filter.", most_tuning_sections));
    for (std::size_t i = 0; i < tunings.size(); ++i) {
      const auto& tuning = *tunings[i].tuning;
      if (i < most_tuning_sections) others_.push_back(tuning_section(tunings[i]));
      // The search's brief time cannot be ranked against the other kernels' times.
      if (tuning.best && !tuning.interrupted)
        add_kernel((tunings.size() > 1 ? tunings[i].title : tuning.name) + ", tuned", tuning.device,
                   rate_counters(tuning.work, tuning.best->measurement.median), true);
    }
  }

  void add_comparison(Comparison comparison, const std::string& file) {
    keep_matching(comparison.rows);
    keep_matching(comparison.shifts);
    if (!comparison.rows.empty() || options_.filter == "*")
      others_.push_back(comparison_section(std::move(comparison), file));
  }

  void add_folder(const std::filesystem::path& path) {
    auto set = read_run_set(path, "real_time");
    const auto has_benchmarks = [](const RecordedRun& run) { return !run.benchmarks.empty(); };
    if (std::ranges::none_of(set.runs, has_benchmarks))
      throw InputError(
          set.path +
          ": its runs have no benchmarks, so there is nothing to show. Check their --benchmark_filter.");
    for (auto& run : set.runs) keep_matching(run.benchmarks);
    if (std::ranges::any_of(set.runs, has_benchmarks))
      others_.push_back(trend_section(set, options_.threshold));
  }

  const PageOptions& options_;
  Criteria::Rule filter_;
  std::vector<Run> profiles_;
  std::vector<Run> runs_;
  std::vector<RooflineKernel> kernels_;
  std::vector<Section> others_;
};

}  // namespace

std::vector<Section> sections_for(const std::vector<std::filesystem::path>& inputs,
                                  const PageOptions& options) {
  PageBuilder builder(options);
  for (const auto& input : inputs) builder.add(input);
  return std::move(builder).finish();
}

}  // namespace clgauge::page
