#include "clgauge/cli/program_flags.hpp"

#include <CLI/CLI.hpp>

namespace clgauge {

CLI::Option* add_capture_limit_flag(CLI::App& app, std::uint64_t& bytes) {
  return app.add_option("--capture-limit", bytes, "The cap on all captured data (default 1GiB)")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 50U).description(""))
      ->type_name("SIZE");
}

CLI::Option* add_past_limit_flag(CLI::App& app, bool& allows) {
  return app.add_flag("--past-limit", allows,
                      "Use a local size even if it is past the driver's stated limit");
}

CLI::Option* add_preload_flag(CLI::App& app, bool& preloads) {
  return app.add_flag("--preload", preloads, "Use LD_PRELOAD, even if the loader seems to support layers");
}

}  // namespace clgauge
