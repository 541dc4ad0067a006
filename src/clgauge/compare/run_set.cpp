#include "clgauge/compare/run_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "clgauge/core/error.hpp"
#include "clgauge/formats/gzip/gzip_file.hpp"
#include "clgauge/formats/trace_rows.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_run_bytes = 512U << 20U;
constexpr std::size_t max_runs_in_folder = 2000;
/// The clock is read at one moment, and moves with the load.
constexpr double clock_ratio_of_another_cpu = 1.25;

std::vector<fs::path> run_files_in(const fs::path& folder, const fs::path& except) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    const auto name = lower_case(entry->path().filename().string());
    std::error_code ignored;
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((name.ends_with(".json") || name.ends_with(".json.gz")) && !entry->is_directory(ignored) &&
               !fs::equivalent(*entry, except, ignored)) {
      files.push_back(*entry);
    }
    if (files.size() > max_runs_in_folder) {
      throw InputError(fmt::format("{}: has over {} runs, which is the limit. Keep only the latest.",
                                   folder.string(), max_runs_in_folder));
    }
  }
  if (error)
    throw InputError(
        fmt::format("{}: cannot be listed: {}. Check its permissions.", folder.string(), error.message()));
  if (files.empty()) {
    throw InputError(
        folder.string() +
        ": has no .json or .json.gz file to compare with. Save a run there with clgauge run --out.");
  }
  std::ranges::sort(files);
  return files;
}

/// Google Benchmark has written its dates in each of these ways.
std::optional<std::time_t> moment_of(const RecordedRun& run) {
  for (const auto* const format : {"%FT%T%z", "%FT%T", "%F %T", "%m/%d/%y %T"}) {
    std::tm fields{};
    if (::strptime(run.date.c_str(), format, &fields) == nullptr) continue;
    const auto offset = fields.tm_gmtoff;
    return ::timegm(&fields) - offset;
  }
  return std::nullopt;
}

/// clgauge writes a context of its own, which never states the version.
bool library_versions_differ(const RecordedRun& one, const RecordedRun& other) {
  const auto is_known = [](const auto& run) { return !run.library_version.empty() || !run.from_clgauge; };
  return one.library_version != other.library_version && is_known(one) && is_known(other);
}

std::string library_change(const RecordedRun& from, const RecordedRun& to) {
  const auto version = [](const RecordedRun& run) {
    return run.library_version.empty() ? "too old to be stated" : run.library_version;
  };
  const auto has_threads = [](const auto& benchmark) {
    return benchmark.name.find("/threads:") != std::string::npos;
  };
  return fmt::format(
      "Google Benchmark's version is {} in {}, and {} in {}, which can change times by itself.{}",
      version(from), from.file, version(to), to.file,
      std::ranges::any_of(to.benchmarks, has_threads)
          ? " From 1.9 on, it no longer divides a time by the number of threads."
          : "");
}

}  // namespace

RecordedRun read_recorded_run(const fs::path& file, const std::string& figure) {
  const auto text = read_plain_or_gzip(file, max_run_bytes, "a run. Split it with --benchmark_filter");
  if (starts_like_a_trace(text)) return rows_of_trace(parse_trace(text, file.string()));
  return parse_recorded_run(text, file.string(), figure);
}

std::string RunSet::label() const {
  if (runs.size() > 1) return fmt::format("{} ({} runs)", path, runs.size());
  const auto& run = runs.front();
  if (run.commit.empty()) return path;
  return fmt::format("{} (commit {:.12}{})", path, run.commit, run.commit_dirty ? ", modified" : "");
}

RunSet read_run_set(const fs::path& path, const std::string& figure, const fs::path& except) {
  RunSet set{path.string()};
  std::error_code ignored;
  for (const auto& file : fs::is_directory(path, ignored) ? run_files_in(path, except) : std::vector{path})
    set.runs.push_back(read_recorded_run(file, figure));
  if (std::ranges::all_of(set.runs, [](const auto& run) { return moment_of(run).has_value(); }))
    std::ranges::stable_sort(set.runs, {}, moment_of);
  return set;
}

std::vector<std::string> machine_differences(const RecordedRun& run, const std::vector<RecordedRun>& others) {
  std::vector<std::string> sentences;
  std::set<std::string> named;
  for (const auto& other : others) {
    const auto differ = [&](const std::string& fact, const std::string& theirs, const std::string& ours) {
      if (!named.insert(fact).second) return;
      sentences.push_back(fmt::format("the machines differ: the {} is {} in {}, and {} in {}.", fact, theirs,
                                      other.file, ours, run.file));
    };
    for (const auto& [fact, theirs, ours] : compare_devices(other.device, run.device).differences) {
      if (!theirs.empty() && !ours.empty()) differ(fact, theirs, ours);
    }
    for (const auto& [fact, ours] : run.machine) {
      const auto theirs = other.machine.find(fact);
      if (theirs != other.machine.end() && theirs->second != ours) differ(fact, theirs->second, ours);
    }
    if (library_versions_differ(other, run) && named.insert("library").second)
      sentences.push_back(library_change(other, run));
    const auto [slow, fast] = std::minmax(run.cpu_mhz, other.cpu_mhz);
    if (slow > 0 && fast > clock_ratio_of_another_cpu * slow)
      differ("CPU's clock", fmt::format("{} MHz", other.cpu_mhz), fmt::format("{} MHz", run.cpu_mhz));
  }
  return sentences;
}

}  // namespace clgauge
