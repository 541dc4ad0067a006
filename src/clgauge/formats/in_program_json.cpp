#include "clgauge/formats/in_program_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "clgauge/expr/lexer.hpp"

namespace clgauge {
namespace {

constexpr std::array program_argument_kinds{"value", "local_memory", "memory", "sampler"};

InProgram::Argument program_argument_from(const Json& json) {
  const auto* const kind = std::ranges::find(program_argument_kinds, json.at("kind").get<std::string>());
  if (kind == program_argument_kinds.end()) throw InputError("an argument's kind has an unknown value");
  InProgram::Argument argument{json.at("name"),
                               static_cast<InProgram::Argument::Kind>(kind - program_argument_kinds.begin())};
  if (const auto& likeness = json.at("likeness"); !likeness.is_null())
    argument.likeness = std::stoull(likeness.get<std::string>(), nullptr, 16);
  if (json.contains("replacement")) argument.replacement = json.at("replacement").get<std::int64_t>();
  return argument;
}

}  // namespace

void to_json(Json& json, const InProgram& trial) {
  json = {{"objection", trial.objection.empty() ? Json() : Json(trial.objection)},
          {"recipe", trial.recipe.empty() ? Json() : Json(trial.recipe)},
          {"parameters", settings_to_json(trial.parameters)},
          {"global", trial.global},
          {"local", trial.local},
          {"own_ns", trial.own_time.count()},
          {"tuned_ns", trial.tuned_time.count()},
          {"arguments", Json::array()}};
  for (const auto& [name, kind, likeness, replacement] : trial.arguments) {
    auto& argument = json["arguments"].emplace_back(
        Json{{"name", name},
             {"kind", program_argument_kinds.at(static_cast<std::size_t>(kind))},
             {"likeness", likeness ? Json(fmt::format("{:016x}", *likeness)) : Json()}});
    if (replacement) argument["replacement"] = *replacement;
  }
}

void from_json(const Json& json, InProgram& trial) {
  const auto text_or_empty = [&](const char* key) {
    return json.at(key).is_null() ? std::string() : json.at(key).get<std::string>();
  };
  trial = {.objection = text_or_empty("objection"),
           .recipe = text_or_empty("recipe"),
           .parameters = settings_from_json(json.at("parameters")),
           .global = json.at("global").get<Extent>(),
           .local = json.at("local").get<Extent>(),
           .own_time = Nanoseconds(json.at("own_ns").get<double>()),
           .tuned_time = Nanoseconds(json.at("tuned_ns").get<double>())};
  for (const auto& argument : json.at("arguments").get_ref<const Json::array_t&>())
    trial.arguments.push_back(program_argument_from(argument));
  for (const auto& [name, value] : trial.parameters) {
    if (!expr::is_identifier(name) || to_string(value).find(' ') != std::string::npos)
      throw InputError("the parameter '" + name + "' cannot be passed with -D");
  }
}

}  // namespace clgauge
