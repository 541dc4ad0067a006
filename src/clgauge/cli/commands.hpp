#pragma once

#include <array>
#include <string_view>

namespace clgauge {

// Each takes the words from the subcommand's name on, and returns the exit status.

int ab_command(int argc, char** argv);
int check_command(int argc, char** argv);
int compare_command(int argc, char** argv);
int devices_command(int argc, char** argv);
int explain_command(int argc, char** argv);
int export_command(int argc, char** argv);
int generate_command(int argc, char** argv);
int lookup_command(int argc, char** argv);
int report_command(int argc, char** argv);
int run_command(int argc, char** argv);
int trace_command(int argc, char** argv);
int tune_command(int argc, char** argv);

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*command)(int, char**);
};

inline constexpr std::array subcommands{
    Subcommand{"run", "Benchmark the device, or your kernels (the default)", run_command},
    Subcommand{"tune", "Find a kernel's fastest work-group size and parameters", tune_command},
    Subcommand{"check", "Find stray accesses, races and uninitialized values in a kernel", check_command},
    Subcommand{"explain", "Say where a kernel would lose time on a GPU, line by line", explain_command},
    Subcommand{"trace", "Profile any OpenCL program, capture its kernels, or apply their tuning",
               trace_command},
    Subcommand{"export", "Turn the result of tune into a C header or CSV", export_command},
    Subcommand{"lookup", "Print the tuned configuration for some sizes", lookup_command},
    Subcommand{"compare", "Say which benchmarks became slower between saved runs", compare_command},
    Subcommand{"ab", "Run two specs or two benchmark programs in pairs, and compare them", ab_command},
    Subcommand{"report", "Draw any results as charts and tables, in one HTML page", report_command},
    Subcommand{"devices", "List the OpenCL devices and their limits", devices_command},
    Subcommand{"generate", "Print the man page, or a shell's completions", generate_command}};

}  // namespace clgauge
