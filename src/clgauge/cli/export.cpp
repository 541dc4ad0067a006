#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/export_clblast.hpp"
#include "clgauge/expr/lexer.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tune_export.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/formats/tuners/foreign_results.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/render/text/tune_tables.hpp"
#include "clgauge/results/tuned_versions.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

[[noreturn]] void ask_for_one_tuning(const std::string& file, const std::vector<Tuning>& tunings,
                                     std::string_view cause) {
  auto message =
      fmt::format("{}: {}. Choose with --tuning among the {} that it has:", file, cause, tunings.size());
  const auto devices = device_labels(tunings);
  for (std::size_t i = 0; i < tunings.size(); ++i) {
    const auto& tuning = tunings[i];
    const auto* const state = tuning.interrupted ? "unfinished" : !tuning.best ? "no winner" : "";
    message += "\n  " + printable(fmt::format("{}: {} on {}", i + 1, tuning_title(tuning),
                                              joined({devices[i], variant_of(tuning), state}, ", ")));
  }
  throw InputError(message);
}

void warn_of_export(const std::string& file, const std::vector<Tuning>& tunings, bool is_header) {
  auto warnings = is_header ? c_header_warnings(tunings) : std::vector<std::string>();
  for (const auto& tuning : tunings) {
    if (tuning.interrupted)
      warnings.push_back(fmt::format("{}: {}", tuning_title(tuning), unfinished_warning));
  }
  for (const auto& warning : warnings) print_notice(printable(fmt::format("warning: {}: {}", file, warning)));
}

}  // namespace

int export_command(int argc, char** argv) {
  CLI::App app(
      "Turns the result of clgauge tune into a C header of the winners, CSV or T4 of all trials, or "
      "CLBlast's JSON.",
      "clgauge export");
  app.footer("Example:\n  clgauge export tuned.json --out tuned.h");
  std::string file;
  std::string format;
  std::string out;
  app.add_option("file", file, "A file that clgauge tune wrote")->required()->type_name("FILE");
  app.add_option("--format", format, "By default csv if --out ends in .csv, t4 if in .t4.json, else header")
      ->check(CLI::IsMember({"header", "csv", "t4", "clblast"}));
  app.add_option("--out", out, "Write here, and not to standard output")->type_name("FILE");
  std::string prefix;
  app.add_option("--prefix", prefix, "Put this before the header's names, to tell it from another header")
      ->type_name("NAME");
  std::size_t number = 0;
  add_count_flag(app, "--tuning", number, 1, 1'000'000,
                 "Only this one of the file's tunings, counting from 1");
  if (!parse_flags(app, argc, argv)) return exit_ok;
  if (format.empty()) format = out.ends_with(".csv") ? "csv" : out.ends_with(".t4.json") ? "t4" : "header";
  if (std::error_code ignored; format != "clblast" || !std::filesystem::is_directory(out, ignored))
    require_safe_output(out, {file}, format == "header" ? OutputKind::header : OutputKind::report);

  auto tunings = read_tune_file(file);
  if (number > tunings.size())
    ask_for_one_tuning(file, tunings, fmt::format("there is no tuning {}", number));
  if (number > 0) tunings = {tunings[number - 1]};
  if (format == "t4" && tunings.size() != 1) ask_for_one_tuning(file, tunings, "a T4 file holds one tuning");
  if (!prefix.empty() && (format != "header" || !expr::is_identifier(prefix)))
    throw InputError("--prefix is the start of a C name in a header. Use letters, digits and _, as in gpu_.");
  warn_of_export(file, tunings, format == "header");
  if (format == "clblast") {
    export_for_clblast(file, std::move(tunings), out);
    return exit_ok;
  }
  const auto text = format == "t4"    ? tuning_as_t4(tunings.front())
                    : format == "csv" ? tunings_as_csv(tunings)
                                      : tunings_as_c_header(tunings, prefix);
  if (format == "header") require_replaceable_header(out, text);
  out.empty() ? print_result(text) : write_file(out, text);
  return exit_ok;
}

}  // namespace clgauge
