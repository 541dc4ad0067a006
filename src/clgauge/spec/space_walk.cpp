#include "clgauge/spec/space_walk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/expr/error.hpp"
#include "clgauge/spec/document.hpp"

namespace clgauge {

SpaceWalk::SpaceWalk(const SearchSpace& space)
    : space_(&space), levels_(space.parameters_.size()), point_(levels_.size()) {
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    for (const auto& setting : space.parameters_[i].values) levels_[i].values.push_back(to_value(setting));
  }
  for (const auto& constraint : space.constraints_) add(constraint);
  has_options_ = passes(fixed_checks_, point_) && sift();
  ended_ = !has_options_;
}

void SpaceWalk::add(const Formula& constraint) {
  Check check{&constraint, {}, {}};
  std::size_t last = 0;
  std::size_t last_with_a_choice = 0;
  for (const auto& name : constraint.names()) {
    if (const auto* size = find_setting(space_->sizes_, name)) {
      check.values.push_back(to_value(*size));
      continue;
    }
    const auto level = space_->position_of(name);
    const auto& values = levels_.at(level).values;
    last = std::max(last, level);
    if (values.size() != 1) {
      check.inputs.emplace_back(check.values.size(), level);
      last_with_a_choice = std::max(last_with_a_choice, level);
    }
    check.values.push_back(values.empty() ? expr::Value() : values.front());
  }
  const auto parameter_count = std::ranges::count_if(
      constraint.names(), [&](const auto& name) { return find_setting(space_->sizes_, name) == nullptr; });
  if (parameter_count == 0) return fixed_checks_.push_back(check);
  if (parameter_count == 1) return levels_[last].own_checks.push_back(check);
  levels_[last].joint_checks.push_back(check);
  // Limits are often parameters with one value, listed last, and need not be waited for.
  check.is_early = true;
  if (last_with_a_choice < last) levels_[last_with_a_choice].joint_checks.push_back(check);
}

// Sifting each parameter by itself first spares the walk from finding the same misfits under every prefix.
bool SpaceWalk::sift() {
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    auto& level = levels_[i];
    for (point_[i] = 0; point_[i] < level.values.size(); ++point_[i]) {
      if (passes(level.own_checks, point_)) level.options.push_back(point_[i]);
      if (steps_ > space_->max_steps_) space_->throw_out_of_steps(last_reached_);
    }
    if (level.options.empty()) return false;
  }
  return true;
}

bool SpaceWalk::passes(std::vector<Check>& checks, const SpaceIndex& point) {
  ++steps_;
  for (auto& check : checks) {
    for (const auto& [index, level] : check.inputs) check.values[index] = levels_[level].values[point[level]];
    if (!std::exchange(check.reached, true)) last_reached_ = check.constraint;
    ++steps_;
    try {
      if (!check.constraint->evaluate(check.values, steps_).truth()) return false;
    } catch (const InputError&) {
      if (!check.is_early) throw;
    }
  }
  return true;
}

SpaceWalk::Stop SpaceWalk::advance(std::uint64_t step_limit) {
  if (levels_.empty()) return std::exchange(ended_, true) ? Stop::ended : Stop::found;
  while (!ended_) {
    if (steps_ >= step_limit) return Stop::out_of_steps;
    auto& level = levels_[depth_];
    if (level.next_option == level.options.size()) {
      level.next_option = 0;
      ended_ = depth_-- == 0;
      continue;
    }
    point_[depth_] = level.options[level.next_option++];
    if (!passes(level.joint_checks, point_)) continue;
    if (depth_ + 1 == levels_.size()) return Stop::found;
    ++depth_;
  }
  return Stop::ended;
}

bool SpaceWalk::advance() {
  const auto stop = advance(steps_ + space_->max_steps_);
  if (stop == Stop::out_of_steps) space_->throw_out_of_steps(last_reached_);
  return stop == Stop::found;
}

bool SpaceWalk::accepts(const SpaceIndex& point) {
  for (std::size_t i = 0; has_options_ && i < levels_.size(); ++i) {
    if (!std::ranges::binary_search(levels_[i].options, point[i]) || !passes(levels_[i].joint_checks, point))
      return false;
  }
  return has_options_;
}

double SpaceWalk::draw(Generator& generator, SpaceIndex& point) {
  point.resize(levels_.size());
  double choices = has_options_ ? 1 : 0;
  std::vector<std::uint32_t> open;
  for (std::size_t i = 0; choices > 0 && i < levels_.size(); ++i) {
    auto& level = levels_[i];
    open.clear();
    std::ranges::copy_if(level.options, std::back_inserter(open), [&](std::uint32_t option) {
      point[i] = option;
      return passes(level.joint_checks, point);
    });
    choices *= static_cast<double>(open.size());
    if (!open.empty()) point[i] = open[generator.below(open.size())];
  }
  return choices;
}

void SpaceWalk::throw_empty() const {
  const auto sizes = space_->sizes_.empty() ? "" : " at " + to_string(space_->sizes_);
  if (last_reached_ == nullptr) fail_at(space_->place_, "a parameter has no values" + sizes, "Give it one.");
  fail_at(last_reached_->place(),
          fmt::format("\"{}\" rules out every remaining configuration{}",
                      expr::excerpt(last_reached_->text()), sizes),
          "Loosen it, or give the parameters other values.");
}

}  // namespace clgauge
