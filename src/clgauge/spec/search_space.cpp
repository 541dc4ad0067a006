#include "clgauge/spec/search_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "clgauge/expr/error.hpp"
#include "clgauge/spec/document.hpp"

namespace clgauge {

/// One depth-first pass, which applies each constraint as soon as its parameters have values.
class SearchSpace::Walk {
 public:
  Walk(const SearchSpace& space, const std::vector<Parameter>& parameters)
      : space_(space), parameters_(parameters) {
    levels_.resize(parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      for (const auto& setting : parameters[i].values)
        levels_[i].options.push_back({&setting, to_value(setting)});
    }
    for (const auto& constraint : space.constraints_) add(constraint);
  }

  /// Calls `visit` at each valid configuration, until it returns false.
  void run(const std::function<bool()>& visit) {
    if (!passes(fixed_checks_)) return;
    // Sifting each parameter by itself first spares the walk from finding the same misfits under every
    // prefix.
    for (auto& level : levels_) {
      std::erase_if(level.options, [&](const Option& option) {
        level.chosen = &option;
        return !passes(level.own_checks);
      });
      if (level.options.empty()) return;
    }
    descend(0, visit);
  }

  Configuration configuration() const {
    Configuration chosen;
    chosen.reserve(levels_.size());
    for (std::size_t i = 0; i < levels_.size(); ++i)
      chosen.emplace_back(parameters_[i].name, *levels_[i].chosen->setting);
    return chosen;
  }

  /// After a run that found nothing: blames the constraint that was reached and never satisfied.
  [[noreturn]] void throw_empty() const {
    const auto sizes = space_.sizes_.empty() ? "" : " at " + to_string(space_.sizes_);
    if (last_reached_ == nullptr) fail_at(space_.place_, "a parameter has no values" + sizes, "Give it one.");
    fail_at(last_reached_->place(),
            fmt::format("\"{}\" rules out every remaining configuration{}",
                        expr::excerpt(last_reached_->text()), sizes),
            "Loosen it, or give the parameters other values.");
  }

 private:
  struct Option {
    const Setting* setting;
    expr::Value value;
  };
  struct Check {
    const Formula* constraint;
    std::vector<expr::Value> values;
    /// Pairs of an index into `values` and the level that supplies it.
    std::vector<std::pair<std::size_t, std::size_t>> inputs;
    bool reached = false;
  };
  struct Level {
    std::vector<Option> options;
    const Option* chosen = nullptr;
    /// Those that use only this parameter, and those that use earlier ones too.
    std::vector<Check> own_checks, joint_checks;
  };

  void add(const Formula& constraint) {
    Check check{&constraint, {}, {}};
    std::size_t last = 0;
    for (const auto& name : constraint.names()) {
      if (const auto* size = find_setting(space_.sizes_, name)) {
        check.values.push_back(to_value(*size));
        continue;
      }
      const auto level = static_cast<std::size_t>(std::ranges::find(parameters_, name, &Parameter::name) -
                                                  parameters_.begin());
      check.inputs.emplace_back(check.values.size(), level);
      check.values.emplace_back();
      last = std::max(last, level);
    }
    if (check.inputs.empty()) return fixed_checks_.push_back(check);
    (check.inputs.size() == 1 ? levels_.at(last).own_checks : levels_.at(last).joint_checks).push_back(check);
  }

  bool passes(std::vector<Check>& checks) {
    for (auto& check : checks) {
      for (const auto& [index, level] : check.inputs) check.values[index] = levels_[level].chosen->value;
      if (!check.reached) last_reached_ = check.constraint;
      check.reached = true;
      count_step();
      if (!check.constraint->evaluate(check.values, steps_).truth()) return false;
    }
    return true;
  }

  bool descend(std::size_t depth, const std::function<bool()>& visit) {
    if (depth == levels_.size()) return visit();
    auto& level = levels_[depth];
    for (const auto& option : level.options) {
      count_step();
      level.chosen = &option;
      if (passes(level.joint_checks) && !descend(depth + 1, visit)) return false;
    }
    return true;
  }

  void count_step() {
    if (++steps_ <= space_.max_steps_) return;
    fail_at(
        space_.place_,
        fmt::format("the search for valid configurations is over the limit of {} steps", space_.max_steps_),
        "List the constrained parameters first, or give fewer values.");
  }

  const SearchSpace& space_;
  const std::vector<Parameter>& parameters_;
  std::vector<Level> levels_;
  std::vector<Check> fixed_checks_;
  const Formula* last_reached_ = nullptr;
  std::uint64_t steps_ = 0;
};

SearchSpace::SearchSpace(std::string place, std::vector<Parameter> parameters,
                         std::vector<Formula> constraints, Settings sizes, std::uint64_t max_steps)
    : place_(std::move(place)),
      parameters_(std::move(parameters)),
      constraints_(std::move(constraints)),
      sizes_(std::move(sizes)),
      max_steps_(max_steps) {}

Configuration SearchSpace::first() const {
  Walk walk(*this, parameters_);
  bool found = false;
  walk.run([&] {
    found = true;
    return false;
  });
  if (!found) walk.throw_empty();
  return walk.configuration();
}

std::vector<Configuration> SearchSpace::all() const {
  // Counting first refuses a huge space before it has filled the memory.
  Walk counting(*this, parameters_);
  std::size_t count = 0;
  counting.run([&] { return ++count <= max_configurations; });
  if (count == 0) counting.throw_empty();
  if (count > max_configurations) {
    fail_at(place_, fmt::format("the valid configurations are over the limit of {}", max_configurations),
            "Add constraints, or fix some parameters with --set.");
  }
  std::vector<Configuration> configurations;
  configurations.reserve(count);
  Walk walk(*this, parameters_);
  walk.run([&] {
    configurations.push_back(walk.configuration());
    return true;
  });
  return configurations;
}

bool SearchSpace::contains(const Configuration& configuration) const {
  if (configuration.size() != parameters_.size()) return false;
  std::vector<Parameter> pinned;
  for (const auto& [name, values] : parameters_) {
    const auto* value = find_setting(configuration, name);
    if (value == nullptr || std::ranges::find(values, *value) == values.end()) return false;
    pinned.push_back({name, {*value}});
  }
  bool found = false;
  Walk(*this, pinned).run([&] { return found = true; });
  return found;
}

}  // namespace clgauge
