#include <CLI/CLI.hpp>

#include "clgauge/cli/command_definitions.hpp"
#include "clgauge/cli/commands.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

FlagDefinition definition_of(const CLI::Option& option) {
  // CLI11 writes the choices after the type, as in "TEXT:{warm,cold}".
  const auto type = option.get_expected_max() == 0 ? "" : option.get_type_name();
  FlagDefinition flag{{}, type.substr(0, type.find(':')), option.get_description(), {}};
  if (const auto brace = type.find('{'); brace != std::string::npos)
    flag.choices = split(type.substr(brace), "{},");
  if (!flag.choices.empty()) flag.value = joined(flag.choices, "|");
  for (const auto& name : option.get_lnames()) flag.names.push_back("--" + name);
  return flag;
}

}  // namespace

std::vector<CommandDefinition> command_definitions() {
  std::vector<CommandDefinition> commands;
  for (const auto& [name, summary, command] : subcommands) {
    auto& definition = commands.emplace_back(CommandDefinition{std::string(name), std::string(summary), {}});
    show_next_definition_to([&](const CLI::App& app) {
      definition.description = app.get_description();
      for (const auto* const option : app.get_options()) {
        if (!option->get_group().empty()) definition.flags.push_back(definition_of(*option));
      }
      for (const auto& line : split(app.get_footer(), "\n")) {
        if (line.starts_with("  clgauge ") || line.starts_with("  mpirun "))
          definition.examples.push_back(trim(line));
      }
    });
    std::array<char*, 2> words{definition.name.data(), nullptr};
    command(1, words.data());
  }
  return commands;
}

int generate_command(int argc, char** argv) {
  const std::map<std::string, std::string (*)(const std::vector<CommandDefinition>&)> writers{
      {"man", man_page}, {"bash", bash_completions}, {"zsh", zsh_completions}, {"fish", fish_completions}};
  CLI::App app("Prints the man page, or a shell's completions. The packages install them.",
               "clgauge generate");
  app.footer("Example:\n  clgauge generate bash");
  std::string what;
  app.add_option("what", what, "The man page, or the shell")->required()->check(CLI::IsMember(writers));
  if (parse_flags(app, argc, argv)) print_result(writers.at(what)(command_definitions()));
  return exit_ok;
}

}  // namespace clgauge
