#include "clgauge/cli/gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include <ranges>
#include "clgauge/core/error.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/comparison_formats.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/results/run_report.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

const ComparisonFormat& comparison_format_named(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& format : comparison_formats) {
    if (format.name == name) return format;
    names.emplace_back(format.name);
  }
  throw InputError(fmt::format("--format: there is no format '{}'. {}", name, suggest(name, names)));
}

std::string list_of_formats(std::string_view ComparisonFormat::*part) {
  return fmt::format("{}", fmt::join(std::views::transform(comparison_formats, part), ", "));
}

void add_reasons_to_fail(const std::vector<std::string>& lists, Comparison& comparison) {
  for (const auto& word : split(joined(lists, ","), ", ")) {
    if (comparison.add_reason_to_fail(word)) continue;
    throw InputError(
        fmt::format("--fail-on: '{}' cannot fail the gate. {}", word, suggest(word, words_to_fail_on())));
  }
}

/// Marking every row of a plain Google Benchmark would only be clutter, until the user asks for checked rows.
void take_unknown_as_unverified(Comparison& comparison) {
  std::size_t unknown = 0;
  for (auto& row : comparison.rows) {
    if (!row.verification_is_unknown) continue;
    row.unverified = true;
    ++unknown;
  }
  if (unknown == 0) return;
  comparison.warn(
      format_count(unknown, "benchmark does", "benchmarks do") +
      " not say whether the output was checked, which counts as unverified. Use clgauge's fixture, "
      "or set a counter 'verified' to 1.");
}

bool is_higher_better(const std::string& figure, const std::string& direction) {
  if (direction == "higher" && is_time_figure(figure))
    throw InputError("--direction higher: a higher time is never better. Name a counter with --counter.");
  if (direction == "higher" || direction == "lower") return direction == "higher";
  if (!direction.empty())
    throw InputError(fmt::format("--direction: '{}' is no direction. Use higher or lower.", direction));
  if (is_time_figure(figure) || figure.ends_with("_per_second")) return !is_time_figure(figure);
  throw InputError(fmt::format(
      "--counter: is a higher or a lower '{}' better? Add --direction higher or --direction lower.", figure));
}

void require_not_among_runs(const std::string& out, const std::string& folder) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored) ||
      !(out.ends_with(".json") || out.ends_with(".json.gz")))
    return;
  const auto inside = std::filesystem::relative(std::filesystem::absolute(out), folder, ignored);
  if (inside.empty() || *inside.begin() == "..") return;
  throw InputError(fmt::format(
      "--out {} is among the runs in {}, and would replace one or be read as one. Choose another folder.",
      out, folder));
}

}  // namespace

Gate::Gate(CLI::App& app, const std::string& what) {
  app.option_defaults()->take_last();
  app.add_option("BASE", base_, what)
      ->required()
      ->type_name("")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.add_option("NEW", next_, "The same, after the change")
      ->required()
      ->type_name("")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.add_option_function<std::string>(
         "--threshold",
         [this](const auto& text) { criteria_.threshold = parse_percentage(text, "--threshold"); },
         "The least change that matters (default 5%)")
      ->type_name("PERCENT");
  app.add_option("--config", config_, "Thresholds by name pattern")->type_name("FILE");
  app.add_option_function<std::string>(
         "--confidence",
         [this](const auto& text) { criteria_.confidence = parse_percentage(text, "--confidence"); },
         "That no row is wrongly called slower (default 95%)")
      ->type_name("PERCENT");
  app.add_option("--counter", criteria_.figure, "Compare this counter, or cpu_time, in place of real_time")
      ->type_name("NAME");
  app.add_option("--direction", direction_, "Which is better; higher by default for a NAME_per_second")
      ->type_name("higher|lower");
  add_repeated_flag(
      app, "--fail-on", fail_on_, "WORD,...",
      "Also exit with 1 for inconclusive, removed, skipped, still_failing, unverified or differs");
  app.add_option("--format", format_, list_of_formats(&ComparisonFormat::name) + " (default table)")
      ->type_name("NAME");
  add_repeated_flag(
      app, "--out", outs_, "FILE",
      "Also write this file (" + list_of_formats(&ComparisonFormat::extension) + "); may be repeated");
}

Criteria Gate::validate(const std::string& history) const {
  auto criteria = criteria_;
  if (criteria.confidence < 0.5 || criteria.confidence > 0.999999)
    throw InputError("--confidence: is out of range. Give from 50% to 99.9999%.");
  criteria.higher_is_better = is_higher_better(criteria.figure, direction_);
  if (!config_.empty()) read_thresholds(config_, criteria);
  comparison_format_named(format_);
  Comparison unused;
  add_reasons_to_fail(fail_on_, unused);
  for (const auto& out : outs_) {
    require_safe_output(out, with_runs_in_folders({base_, next_, config_, history}));
    for (const auto& input : {base_, next_, history}) require_not_among_runs(out, input);
  }
  return criteria;
}

bool Gate::fails_on(Verdict verdict) const {
  Comparison empty;
  add_reasons_to_fail(fail_on_, empty);
  return empty.fail_on.contains(verdict);
}

bool Gate::fails_on_outputs() const {
  Comparison empty;
  add_reasons_to_fail(fail_on_, empty);
  return empty.fail_on_differs || empty.fail_on_unverified;
}

int Gate::publish(Comparison& comparison) const {
  add_reasons_to_fail(fail_on_, comparison);
  if (comparison.fail_on_unverified) take_unknown_as_unverified(comparison);
  const auto& chosen = comparison_format_named(format_);
  const auto text = chosen.render(comparison);
  // A table's last line sums it up, and stays last on a terminal.
  const auto last_line = chosen.name == "table" ? text.rfind('\n', text.size() - 2) + 1 : text.size();
  print_result(std::string_view(text).substr(0, last_line));
  for (const auto& warning : comparison.warnings) print_notice("warning: " + printable(warning));
  print_result(std::string_view(text).substr(last_line));
  for (const auto& out : outs_) {
    const auto extension = lower_case(std::filesystem::path(out).extension().string());
    const auto* const format = std::ranges::find(comparison_formats, extension, &ComparisonFormat::extension);
    write_file(out, (format != comparison_formats.end() ? *format : chosen).render(comparison));
  }
  if (comparison.interrupted) return exit_interrupted;
  if (comparison.has_failing_row()) return exit_failed;
  if (comparison.compared_anything()) return exit_ok;
  throw InputError("nothing could be compared, which is never a pass. The notes give the causes.");
}

}  // namespace clgauge
