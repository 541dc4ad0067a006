#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "clgauge/cli/command_definitions.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// In single quotes, which all three shells end and start again around a quote.
std::string single_quoted(std::string_view text, std::string_view escaped = {}) {
  std::string quoted = "'";
  for (const char letter : text) {
    if (escaped.find(letter) != std::string_view::npos) quoted += '\\';
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return quoted + '\'';
}

std::string names_of_commands(std::span<const CommandDefinition> commands) {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &CommandDefinition::name);
  return joined(names, " ");
}

/// The default command goes last, and matches whatever the others do not.
template <class Case>
std::string shell_cases(const std::vector<CommandDefinition>& commands, const Case& body_of) {
  std::string text;
  for (std::size_t i = 1; i <= commands.size(); ++i) {
    const auto& command = commands[i % commands.size()];
    text += fmt::format("    {})\n{}      ;;\n", i == commands.size() ? "*" : command.name, body_of(command));
  }
  return text;
}

std::string bash_case(const CommandDefinition& command) {
  std::vector<std::string> flags;
  std::string choices;
  for (const auto& flag : command.flags) {
    flags.insert(flags.end(), flag.names.begin(), flag.names.end());
    if (flag.choices.empty()) continue;
    choices +=
        fmt::format("        {}) choices='{}' ;;\n",
                    flag.names.empty() ? command.name : joined(flag.names, " | "), joined(flag.choices, " "));
  }
  return fmt::format("      flags='{}'\n{}", joined(flags, " "),
                     choices.empty() ? "" : "      case $previous in\n" + choices + "      esac\n");
}

std::string zsh_case(const CommandDefinition& command) {
  std::string text = "      _arguments";
  std::string positional = "_files";
  for (const auto& flag : command.flags) {
    const auto action = !flag.choices.empty() ? '(' + joined(flag.choices, " ") + ')'
                        : flag.takes_path()   ? "_files"
                                              : " ";
    if (flag.names.empty() && !flag.choices.empty()) positional = action;
    for (const auto& name : flag.names) {
      text += fmt::format(" \\\n        '*{}['{}']{}'", name, single_quoted(flag.help, "[]:\\"),
                          flag.value.empty() ? "" : ":value:" + action);
    }
  }
  return text + " \\\n        '*:argument:" + positional + "'\n";
}

}  // namespace

std::string bash_completions(const std::vector<CommandDefinition>& commands) {
  return fmt::format(R"sh(# bash completions for clgauge. Where nothing matches, bash offers files.
_clgauge() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} flags choices=
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD > 1)) || choices='{}'
  [[ $word != -* ]] || choices=$flags
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _clgauge clgauge
)sh",
                     shell_cases(commands, bash_case), names_of_commands(commands));
}

std::string zsh_completions(const std::vector<CommandDefinition>& commands) {
  std::string listed;
  for (const auto& command : commands)
    listed += "  " + single_quoted(command.name + ':' + command.summary) + '\n';
  return fmt::format(R"sh(#compdef clgauge

local -a subcommands=(
{})
local subcommand=$words[2]
if ((CURRENT == 2)); then
  _describe command subcommands
elif [[ -n ${{(M)subcommands:#$subcommand:*}} ]]; then
  shift words
  ((CURRENT--))
fi
case $subcommand in
{}esac
)sh",
                     listed, shell_cases(commands, zsh_case));
}

std::string fish_completions(const std::vector<CommandDefinition>& commands) {
  std::string text = "# fish completions for clgauge.\n";
  for (const auto& command : commands) {
    text += fmt::format("complete -c clgauge -n __fish_use_subcommand -a {} -d {}\n", command.name,
                        single_quoted(command.summary, "\\"));
    const auto condition =
        &command == &commands.front()
            ? "not __fish_seen_subcommand_from " + names_of_commands(std::span(commands).subspan(1))
            : "__fish_seen_subcommand_from " + command.name;
    for (const auto& flag : command.flags) {
      if (flag.names.empty() && flag.choices.empty()) continue;
      text += fmt::format("complete -c clgauge -n '{}'", condition);
      for (const auto& name : flag.names) text += " -l " + name.substr(2);
      if (!flag.value.empty()) text += flag.takes_path() ? " -r" : " -x";
      if (!flag.choices.empty()) text += fmt::format(" -a '{}'", joined(flag.choices, " "));
      text += " -d " + single_quoted(flag.help, "\\") + '\n';
    }
  }
  return text;
}

}  // namespace clgauge
