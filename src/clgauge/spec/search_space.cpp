#include "clgauge/spec/search_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "clgauge/expr/error.hpp"
#include "clgauge/spec/document.hpp"
#include "clgauge/spec/space_walk.hpp"

namespace clgauge {
namespace {

SpaceIndex first_point_of(const SearchSpace& space) {
  SpaceWalk walk(space);
  const auto stop = walk.advance(quick_search_steps);
  if (stop == SpaceWalk::Stop::out_of_steps) {
    SpaceWalk descents(space);
    Generator generator(0);
    for (SpaceIndex point; descents.steps() < quick_search_steps;) {
      if (descents.draw(generator, point) > 0) return point;
    }
  }
  if (stop != SpaceWalk::Stop::found && !walk.advance()) walk.throw_empty();
  return walk.point();
}

}  // namespace

SearchSpace::SearchSpace(std::string place, std::vector<Parameter> parameters,
                         std::vector<Formula> constraints, Settings sizes, std::uint64_t max_steps)
    : place_(std::move(place)),
      parameters_(std::move(parameters)),
      constraints_(std::move(constraints)),
      sizes_(std::move(sizes)),
      max_steps_(max_steps) {}

double SearchSpace::combinations() const {
  double product = 1;
  for (const auto& parameter : parameters_) product *= static_cast<double>(parameter.values.size());
  return product;
}

std::size_t SearchSpace::position_of(const std::string& name) const {
  return static_cast<std::size_t>(std::ranges::find(parameters_, name, &Parameter::name) -
                                  parameters_.begin());
}

std::vector<SearchSpace::Factor> SearchSpace::factors() const {
  // Label 0 is for the constraints on sizes alone.
  std::vector<std::size_t> labels(parameters_.size());
  std::iota(labels.begin(), labels.end(), 1);
  const auto join_parameters_of = [&](const Formula& constraint) {
    std::size_t label = 0;
    for (const auto& name : constraint.names()) {
      const auto position = position_of(name);
      if (position == labels.size()) continue;
      const auto own = labels[position];
      if (label == 0) label = own;
      std::ranges::replace(labels, own, label);
    }
    return label;
  };
  std::ranges::for_each(constraints_, join_parameters_of);

  std::vector<Factor> factors(labels.size() + 1, {{place_, {}, {}, sizes_, max_steps_}, {}});
  for (std::size_t i = 0; i < labels.size(); ++i) {
    factors[labels[i]].space.parameters_.push_back(parameters_[i]);
    factors[labels[i]].positions.push_back(i);
  }
  for (const auto& constraint : constraints_)
    factors[join_parameters_of(constraint)].space.constraints_.push_back(constraint);
  std::erase_if(factors,
                [](const Factor& one) { return one.positions.empty() && one.space.constraints_.empty(); });
  return factors;
}

Configuration SearchSpace::first() const {
  SpaceIndex point(parameters_.size());
  for (const auto& [space, positions] : factors()) {
    const auto part = first_point_of(space);
    for (std::size_t i = 0; i < part.size(); ++i) point[positions[i]] = part[i];
  }
  return configuration_at(point);
}

bool SearchSpace::contains(const Configuration& configuration) const {
  const auto point = point_of(configuration);
  return point && SpaceWalk(*this).accepts(*point);
}

Configuration SearchSpace::configuration_at(const SpaceIndex& point) const {
  Configuration chosen;
  chosen.reserve(parameters_.size());
  for (std::size_t i = 0; i < parameters_.size(); ++i)
    chosen.emplace_back(parameters_[i].name, parameters_[i].values[point[i]]);
  return chosen;
}

std::optional<SpaceIndex> SearchSpace::point_of(const Configuration& configuration) const {
  if (configuration.size() != parameters_.size()) return std::nullopt;
  SpaceIndex point;
  for (const auto& [name, values] : parameters_) {
    const auto* const value = find_setting(configuration, name);
    const auto found = value != nullptr ? std::ranges::find(values, *value) : values.end();
    if (found == values.end()) return std::nullopt;
    point.push_back(static_cast<std::uint32_t>(found - values.begin()));
  }
  return point;
}

void SearchSpace::throw_out_of_steps(const Formula* last_reached) const {
  fail_at(place_,
          fmt::format("the search for a valid configuration is over the limit of {} steps{}", max_steps_,
                      last_reached != nullptr
                          ? fmt::format(", and got as far as \"{}\"", expr::excerpt(last_reached->text()))
                          : ""),
          "Loosen the constraints, list the most constrained parameters first, or give fewer values.");
}

}  // namespace clgauge
