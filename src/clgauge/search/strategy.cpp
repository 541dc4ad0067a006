#include "clgauge/search/strategy.hpp"

#include "clgauge/core/error.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

class Exhaustive : public Strategy {
 public:
  using Strategy::Strategy;
  bool learns() const override { return false; }

 private:
  std::optional<SpaceIndex> propose() override { return std::nullopt; }
};

class Random : public Strategy {
 public:
  using Strategy::Strategy;
  bool learns() const override { return false; }

 private:
  std::optional<SpaceIndex> propose() override { return initial_point(); }
};

}  // namespace

std::unique_ptr<Strategy> make_exhaustive(const Strategy::Setup& setup) {
  return std::make_unique<Exhaustive>(setup);
}

std::unique_ptr<Strategy> make_random(const Strategy::Setup& setup) {
  return std::make_unique<Random>(setup);
}

Strategy::Strategy(const Setup& setup)
    : space_(setup.space),
      generator_(setup.seed),
      hints_(setup.hints.begin(), setup.hints.end()),
      next_in_order_(space_.in_order()) {}

std::optional<SpaceIndex> Strategy::ask() {
  auto point = propose();
  while (!point || !taken_.insert(*point).second) {
    point = next_in_order_();
    if (!point) return std::nullopt;
  }
  pending_.insert(*point);
  return point;
}

void Strategy::tell(const Observation& observation) {
  taken_.insert(observation.point);
  pending_.erase(observation.point);
  learn(observation);
}

std::optional<SpaceIndex> Strategy::random_point() {
  // A resumed search draws the points in its journal again. Misses beyond those mean that so little of the
  // space is left that its order no longer matters.
  constexpr std::size_t spare_tries = 200;
  for (std::size_t tries = 0; !is_nearly_used_up_ && tries < taken_.size() + spare_tries; ++tries) {
    if (auto point = space_.sample(generator_); is_new(point)) return point;
  }
  is_nearly_used_up_ = true;
  return std::nullopt;
}

std::optional<SpaceIndex> Strategy::random_neighbour(const SpaceIndex& point) {
  auto near = space_.neighbours(point, generator_);
  std::erase_if(near, [&](const SpaceIndex& one) { return !is_new(one); });
  return near.empty() ? std::nullopt : std::optional(near[generator_.below(near.size())]);
}

std::optional<SpaceIndex> Strategy::initial_point() {
  while (!hints_.empty()) {
    auto hint = std::move(hints_.front());
    hints_.pop_front();
    if (is_new(hint)) return hint;
  }
  return random_point();
}

std::pair<std::string, MakeStrategy> choose_strategy(const std::string& name, bool covers_space) {
  const auto* const automatic = covers_space ? "exhaustive" : "model";
  const auto wanted = name.empty() || name == "auto" ? automatic : name;
  std::vector<std::string> names{"auto"};
  for (const auto& strategy : strategies) {
    if (strategy.first == wanted) return strategy;
    names.emplace_back(strategy.first);
  }
  throw InputError("there is no strategy '" + name + "'. " + suggest(name, names));
}

}  // namespace clgauge
