#include <fmt/format.h>

#include "clgauge/cli/command_definitions.hpp"
#include "clgauge/core/version.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// As one line that roff takes for text.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text)
    line += letter == '\\'   ? "\\e"
            : letter == '-'  ? "\\-"
            : letter == '\'' ? "\\(aq"
                             : std::string(1, letter);
  return line + '\n';
}

std::string man_section(const CommandDefinition& command) {
  auto text = fmt::format(".SS clgauge {}\n{}", command.name, roff_line(command.description));
  for (const auto& flag : command.flags) {
    if (!flag.names.empty() && (flag.names.front() == "--help" || flag.names.front() == "--version"))
      continue;
    text +=
        ".TP\n.B " + roff_line(joined({joined(flag.names, ", "), flag.value}, " ")) + roff_line(flag.help);
  }
  text += ".PP\n.EX\n";
  for (const auto& example : command.examples) text += roff_line(example);
  return text + ".EE\n";
}

}  // namespace

std::string man_page(const std::vector<CommandDefinition>& commands) {
  auto text = fmt::format(R"(.TH CLGAUGE 1 "" "clgauge {}"
.SH NAME
clgauge \- profile OpenCL devices, and benchmark, tune and check kernels
.SH SYNOPSIS
.B clgauge
[\fICOMMAND\fR] [\fIOPTION\fR...] [\fIFILE\fR...]
.SH DESCRIPTION
With no command and no file, clgauge profiles this machine's OpenCL device.
Every command also takes \fB\-\-help\fR and \fB\-\-version\fR.
.SH COMMANDS
)",
                          version());
  for (const auto& command : commands) text += man_section(command);
  return text + R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
A benchmark failed, a comparison found a regression, a check found a fault, or a tuning found no correct candidate.
.TP
.B 2
Bad usage or input.
.TP
.B 3
No usable device, or no simulator.
.TP
.B 130
Interrupted.
.SH ENVIRONMENT
.TP
.B CLGAUGE_DEVICE
The device to use where \fB\-\-device\fR is not given.
.SH SEE ALSO
The manual and its tutorials, in \fIshare/doc/clgauge\fR under the folder that clgauge is installed in.
)";
}

}  // namespace clgauge
