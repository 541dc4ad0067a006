#pragma once

#include <string>
#include <vector>

namespace clgauge {

struct FlagDefinition {
  /// "--out". A positional argument has none.
  std::vector<std::string> names;
  /// "FILE". Empty for a switch.
  std::string value;
  std::string help;
  /// Where it takes only some words.
  std::vector<std::string> choices;

  bool takes_path() const { return value.starts_with("FILE") || value == "FOLDER" || value == "DIR"; }
};

struct CommandDefinition {
  std::string name;
  std::string summary;
  std::string description;
  std::vector<FlagDefinition> flags{};
  std::vector<std::string> examples{};
};

/// What each subcommand tells the parser. The first is the one that runs if none is named.
std::vector<CommandDefinition> command_definitions();

std::string man_page(const std::vector<CommandDefinition>& commands);
std::string bash_completions(const std::vector<CommandDefinition>& commands);
std::string zsh_completions(const std::vector<CommandDefinition>& commands);
std::string fish_completions(const std::vector<CommandDefinition>& commands);

}  // namespace clgauge
