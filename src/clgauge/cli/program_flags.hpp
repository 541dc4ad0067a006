#pragma once

#include <cstdint>
#include <string>

namespace CLI {
class App;
class Option;
}  // namespace CLI

// The flags that `trace` and `tune -- PROGRAM` share.

namespace clgauge {

CLI::Option* add_capture_limit_flag(CLI::App& app, std::uint64_t& bytes);
CLI::Option* add_past_limit_flag(CLI::App& app, bool& allows);
CLI::Option* add_preload_flag(CLI::App& app, bool& preloads);

}  // namespace clgauge
