#include "clgauge/os/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool progress_is_shown = false;

bool put_text(std::string_view text, std::FILE* stream) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

void print_result(std::string_view text) {
  show_progress("");
  if (!put_text(text, stdout)) {
    throw InputError("standard output cannot be written: " + last_system_error() + ". Send it elsewhere.");
  }
}

void print_notice(std::string_view line) {
  show_progress("");
  put_text(std::string(line) + '\n', stderr);
}

void show_progress(std::string_view line) {
  winsize window{};
  if ((line.empty() && !progress_is_shown) || ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  // A line that wraps could not be erased.
  const std::size_t width = window.ws_col > 0 ? window.ws_col - 1U : 79U;
  put_text("\r\x1B[K" + printable(line.substr(0, width)), stderr);
  progress_is_shown = !line.empty();
}

}  // namespace clgauge
