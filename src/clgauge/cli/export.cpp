#include <CLI/CLI.hpp>

#include "clgauge/cli/commands.hpp"
#include "clgauge/core/files.hpp"
#include "clgauge/core/terminal.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/results/tune_export.hpp"
#include "clgauge/results/tune_file.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {

int export_command(int argc, char** argv) {
  CLI::App app("Turns the result of clgauge tune into a C header of the winners, or CSV of all trials.",
               "clgauge export");
  app.footer("Example:\n  clgauge export tuned.json --out tuned.h");
  std::string file;
  std::string format;
  std::string out;
  app.add_option("file", file, "A file that clgauge tune wrote")->required()->type_name("FILE");
  app.add_option("--format", format, "By default csv if --out ends in .csv, else header")
      ->check(CLI::IsMember({"header", "csv"}));
  app.add_option("--out", out, "Write here, and not to standard output")->type_name("FILE");
  if (!parse_flags(app, argc, argv)) return exit_ok;
  require_not_an_input(out, file);

  const auto tunings = read_tune_file(file);
  const bool as_csv = format.empty() ? out.ends_with(".csv") : format == "csv";
  const auto text = as_csv ? tunings_as_csv(tunings) : tunings_as_c_header(tunings);
  out.empty() ? print_result(text) : write_file(out, text);
  return exit_ok;
}

}  // namespace clgauge
