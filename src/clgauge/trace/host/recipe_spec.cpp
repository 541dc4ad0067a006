#include "clgauge/trace/host/recipe_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/scalars.hpp"
#include "clgauge/opencl/grid.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/results/tuned_spec.hpp"
#include "clgauge/source/macro_use.hpp"
#include "clgauge/source/tunable_macros.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/recipe_draft.hpp"
#include "clgauge/trace/host/recipe_names.hpp"
#include "clgauge/trace/wire/plan.hpp"

namespace clgauge {
namespace {

std::vector<std::string> parameter_names_in(const Recipe& recipe) {
  std::vector<std::string> names;
  std::ranges::transform(recipe.root().find("parameters")->members(), std::back_inserter(names), &Field::key);
  return names;
}

Extent launched_global(const GeometryPlan& geometry, const Extent& local) {
  return geometry.pad && !local.empty() ? padded(geometry.global, local) : geometry.global;
}

/// Each of its steps copies some keys of the recipe into the captured spec, once they are known to fit.
class RecipeFitter {
 public:
  RecipeFitter(const Recipe& recipe, const Recording::KernelLaunch& launch, const CapturedFiles& files,
               const std::string& device)
      : recipe_(recipe),
        launch_(launch),
        files_(files),
        selector_(device),
        device_(device),
        root_(recipe.root(&device_)),
        given_(Json::parse(recipe.text(), nullptr, true, true)),
        spec_(Json::parse(read_text(files.spec, max_spec_bytes))),
        compilation_(files.compilation(launch)),
        macros_(constant_macros(compilation_)),
        names_(spec_.at("args"), macros_, launch.shape, parameter_names_in(recipe)) {}

  RecipeSpec fit() {
    add_geometry();
    auto arguments = add_arguments();
    const bool has_own_values = add_baseline();
    add_space();
    for (const auto* const key : {"pad", "rtol", "atol"}) {
      if (!given_.contains(key)) continue;
      if (!given_[key].is_boolean()) names_.note_use({{root_.find(key)->formula(names_.constants())}});
      spec_[key] = given_[key];
    }
    const auto workload = write();
    return {recipe_.file(), workload, has_own_values && baseline_has_own_geometry(workload),
            std::move(arguments)};
  }

 private:
  void add_geometry() {
    // The kernel gives its own local size, which may follow a parameter.
    if (!required_size_in(compilation_, launch_.kernel).empty()) spec_.erase("local");
    for (const auto* const key : {"global", "local"}) {
      const auto field = root_.find(key);
      if (!field) continue;
      const auto sizes = field->extent(names_.with_parameters());
      if (const auto dimensions = launch_.shape.global.dimensions(); sizes.size() != dimensions)
        field->fail(fmt::format("the program's launch is {}-dimensional", dimensions), "Give as many sizes.");
      names_.note_use(sizes);
      spec_[key] = given_[key];
    }
    if (spec_.contains("local")) spec_.erase("baseline");
  }

  std::size_t position_of_argument(const std::string& name, const Field& field) const {
    std::vector<std::string> names;
    std::ranges::transform(launch_.arguments, std::back_inserter(names), &Recording::Argument::name);
    if (const auto found = std::ranges::find(names, name); found != names.end())
      return static_cast<std::size_t>(found - names.begin());
    field.fail(fmt::format("kernel {} has no argument '{}'", launch_.kernel, name), suggest(name, names));
  }

  void replace_argument(const Field& field, std::size_t position) {
    const auto& record = launch_.arguments[position].record;
    auto& argument = spec_["args"][position];
    const bool is_integer = argument.value("value", Json()).is_number_integer();
    if (!is_integer && record.kind != layer::ArgumentRecord::Kind::local_memory)
      field.fail_key("only integers and local memory can be replaced", "Remove it.");
    auto known = names_.with_parameters();
    std::ranges::copy(launch_names(), std::back_inserter(known));
    names_.note_use({{field.formula(known)}});
    argument[is_integer ? "value" : "local"] = given_["args"][field.key()];
  }

  std::vector<InProgram::Argument> add_arguments() {
    std::vector<InProgram::Argument> arguments;
    arguments.reserve(launch_.arguments.size());
    for (const auto& [record, name, value] : launch_.arguments)
      arguments.push_back(
          {name, static_cast<InProgram::Argument::Kind>(rule_kind_of(record.kind)), record.likeness});
    if (const auto replaced = root_.find("args")) {
      for (const auto& field : replaced->members()) {
        const auto position = position_of_argument(field.key(), field);
        replace_argument(field, position);
        arguments[position].replacement = 0;
      }
    }
    for (const auto& field : items_of("may_differ"))
      arguments[position_of_argument(field.text(), field)].likeness.reset();
    return arguments;
  }

  /// False if the program's own value of some parameter is not known.
  bool add_baseline() {
    bool knows_all = true;
    const auto locals = given_.value("local", Json::array());
    for (const auto& field : root_.find("parameters")->members()) {
      const auto& name = field.key();
      const auto axis =
          static_cast<std::size_t>(std::find(locals.begin(), locals.end(), name) - locals.begin());
      if (const auto* const own = find_setting(macros_, name)) {
        spec_["baseline"].update(settings_to_json({{name, *own}}));
      } else if (recipe_.is_shipped() || (!names_.is_used(name) && !is_in_source(name))) {
        field.fail_key(fmt::format("the source of {} has no such macro", launch_.kernel),
                       suggest(name, names_of(integer_macros_of(compilation_, launch_.kernel))));
      } else if (axis < std::min(locals.size(), launch_.shape.local.dimensions())) {
        spec_["baseline"][name] = launch_.shape.local[axis];
      } else {
        knows_all = false;
      }
    }
    return knows_all;
  }

  bool is_in_source(const std::string& name) const {
    return find_macro_use(compilation_, launch_.kernel).mentioned.contains(name);
  }

  void add_space() {
    std::vector<Parameter> parameters;
    spec_["parameters"] = Json::object();
    for (const auto& field : root_.find("parameters")->members()) {
      auto& parameter = parameters.emplace_back(
          evaluate_parameter(read_parameter(field, names_.constants()), names_.values()));
      // 4.0, or 8 / 2, would turn the program's integer into a float.
      if (const auto* const own = find_setting(macros_, parameter.name);
          own != nullptr && std::holds_alternative<std::int64_t>(*own))
        std::ranges::transform(parameter.values, parameter.values.begin(), as_size);
      for (const auto& value : parameter.values)
        spec_["parameters"][parameter.name].push_back(settings_to_json({{"", value}}).front());
    }
    std::vector<Formula> constraints;
    for (const auto& field : items_of("constraints"))
      constraints.push_back(field.formula(names_.with_parameters()));
    names_.note_use(constraints);
    SearchSpace(root_.find("parameters")->place(), parameters, constraints, names_.values()).first();
    spec_["constraints"] = given_.value("constraints", Json::array());
    for (const auto& field : items_of("may_differ")) {
      if (names_.is_used(field.text()) || given_.value("args", Json::object()).contains(field.text()))
        field.fail("the recipe's launch follows this argument, so it may not differ",
                   "Remove it from the list.");
    }
  }

  std::vector<Field> items_of(const std::string& key) const {
    const auto list = root_.find(key);
    return list ? list->items() : std::vector<Field>();
  }

  Workload write() {
    const auto opened = without_macros(compilation_, parameter_names_in(recipe_));
    write_file(files_.recipe_source(), opened.text);
    spec_["source"] = files_.recipe_source().filename();
    spec_["options"] = opened.options;
    spec_["sizes"] = settings_to_json(names_.sizes());
    for (auto& argument : spec_["args"]) {
      for (const auto* const key : {"fill", "expect"}) {
        if (argument.contains(key) && argument[key].is_string())
          argument[key] = "../" + argument[key].get<std::string>();
      }
    }
    write_file(files_.recipe_spec(), dump_readable(spec_));
    return load_workloads(files_.recipe_spec(), {}, selector_).front();
  }

  bool baseline_has_own_geometry(const Workload& workload) const {
    const auto baseline = workload.baseline();
    if (!baseline) return false;
    const auto geometry = workload.geometry(baseline->parameters, Role::candidate);
    const auto& own = launch_.shape;
    return launched_global(geometry, own.local) == own.global &&
           (geometry.local.empty() || geometry.local == own.local);
  }

  const Recipe& recipe_;
  const Recording::KernelLaunch& launch_;
  const CapturedFiles& files_;
  std::string selector_;
  DeviceNames device_;
  Field root_;
  Json given_;
  Json spec_;
  Compilation compilation_;
  Settings macros_;
  RecipeNames names_;
};

std::int64_t replacement_in(const ArgumentPlan& argument) {
  if (const auto* const local = std::get_if<LocalPlan>(&argument.value))
    return static_cast<std::int64_t>(local->count * argument.type.size());
  return visit_scalar(argument.type.element().scalar, [&]<class T>(T) -> std::int64_t {
    if constexpr (std::is_integral_v<T>)
      return static_cast<std::int64_t>(load_scalar<T>(std::get<ScalarPlan>(argument.value).value, 0));
    return 0;
  });
}

}  // namespace

InProgram RecipeSpec::change_for(const TuningTrial& trial) const {
  const auto global = launched_global(workload.geometry(trial.parameters, Role::candidate), trial.local);
  InProgram change{.recipe = recipe,
                   .parameters = trial.parameters,
                   .global = global,
                   .local = trial.local,
                   .arguments = arguments};
  const auto plans = workload.arguments(trial.parameters, global, trial.local);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (auto& replacement = change.arguments.at(i).replacement) replacement = replacement_in(plans[i]);
  }
  return change;
}

RecipeSpec write_recipe_spec(const Recipe& recipe, const Recording::KernelLaunch& launch,
                             const CapturedFiles& files, const std::string& device) {
  return RecipeFitter(recipe, launch, files, device).fit();
}

}  // namespace clgauge
