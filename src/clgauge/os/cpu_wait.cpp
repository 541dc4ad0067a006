#include "clgauge/os/cpu_wait.hpp"

#include <filesystem>
#include <fstream>

#include "clgauge/os/cores.hpp"

namespace clgauge {
namespace {

/// Of the file's first line, counted from 0. 0 if it cannot be read.
double number_in_field(const std::filesystem::path& file, int field) {
  std::ifstream stream(file);
  std::string skipped;
  while (field-- > 0) stream >> skipped;
  double number = 0;
  stream >> number;
  return number;
}

}  // namespace

Seconds time_waited_for_cpu(std::size_t cores) {
  constexpr int steal_field = 8;
  const auto ticks_per_second = static_cast<double>(::sysconf(_SC_CLK_TCK));
  Seconds waited(number_in_field("/proc/stat", steal_field) / ticks_per_second * static_cast<double>(cores) /
                 static_cast<double>(online_cores()));
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored))
    waited += Nanoseconds(number_in_field(thread.path() / "schedstat", 1));
  return waited;
}

}  // namespace clgauge
