#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "clgauge/cli/commands.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/opencl/device.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/tune/database.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

Settings sizes_to_look_up(const std::vector<std::string>& assignments, const Tuning& tuning,
                          const std::string& file) {
  std::vector<std::string> known(tuning.sizes.size());
  std::ranges::transform(tuning.sizes, known.begin(), [](const auto& size) { return size.first; });
  Settings sizes;
  for (const auto& assignment : assignments) {
    const auto name = assignment.substr(0, assignment.find('='));
    const auto value = parse_number(assignment.substr(std::min(name.size() + 1, assignment.size())));
    if (!value)
      throw InputError(fmt::format("--set {}: is no size with a number. Write it as n=640.", assignment));
    if (std::ranges::count(known, name) == 0)
      throw InputError(
          fmt::format("{}: {} has no size '{}'. {}", file, tuning.name, name, suggest(name, known)));
    const bool is_whole = *value == std::floor(*value) && std::abs(*value) < 9e15;
    sizes.emplace_back(name, is_whole ? Setting(static_cast<std::int64_t>(*value)) : Setting(*value));
  }
  return sizes;
}

const Tuning& tuning_to_look_up(const std::vector<Tuning>& tunings, const std::string& name,
                                const std::string& file) {
  std::set<std::string> names;
  for (const auto& tuning : tunings) {
    if (tuning.name == name || tuning.kernel == name) return tuning;
    names.insert(tuning.name);
  }
  if (name.empty() && names.size() == 1) return tunings.front();
  throw InputError(fmt::format("{}: has {}. Name one of: {}.", file,
                               name.empty() ? format_count(names.size(), "kernel") : "no " + name,
                               joined({names.begin(), names.end()}, ", ")));
}

}  // namespace

int lookup_command(int argc, char** argv) {
  CLI::App app("Prints, as JSON, the fastest tuned configuration that is legal at some sizes.",
               "clgauge lookup");
  app.footer("Example:\n  clgauge lookup tuned.json --set n=640");
  std::string file;
  std::string name;
  std::string selector;
  std::vector<std::string> assignments;
  app.add_option("file", file, "A file that clgauge tune wrote")->required()->type_name("FILE");
  app.add_option("name", name, "The spec's or the kernel's, if the file has several")->type_name("NAME");
  add_repeated_flag(app, "--set", assignments, "NAME=VALUE", "A size (default: as it was tuned)");
  app.add_option("--device", selector, "One of this machine's (default: the one that was tuned last)");
  if (!parse_flags(app, argc, argv)) return exit_ok;
  reserve_standard_output();

  const auto tunings = read_tune_file(file);
  const auto& tuning = tuning_to_look_up(tunings, name, file);
  const auto device = selector.empty() ? tuning.device : select_device(selector).info;
  const auto sizes = assignments.empty() ? tuning.sizes : sizes_to_look_up(assignments, tuning, file);
  const auto found = TunedDatabase(file).find(name.empty() ? tuning.name : name, device, sizes);
  if (!found) {
    throw Error(fmt::format("{}: no trial of {} on {} is legal at {}. Tune it there.", file, tuning.name,
                            device.name, sizes.empty() ? "its sizes" : to_string(sizes)));
  }
  print_result(dump_readable({{"parameters", settings_to_json(found->parameters)},
                              {"options", found->options},
                              {"global", found->global},
                              {"local", found->local.extent},
                              {"offset", found->offset},
                              {"step_locals", found->step_locals},
                              {"tuned_at", settings_to_json(found->sizes)}}));
  return exit_ok;
}

}  // namespace clgauge
