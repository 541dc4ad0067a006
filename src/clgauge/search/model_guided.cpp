#include <algorithm>
#include <numeric>

#include "clgauge/search/gaussian_process.hpp"
#include "clgauge/search/strategy.hpp"

namespace clgauge {
namespace {

/// Bayesian optimisation: proposes the point of the highest expected improvement that a short climb finds.
class ModelGuided : public Strategy {
 public:
  explicit ModelGuided(const Setup& setup)
      : Strategy(setup), features_(space().axes()), model_(features_.prior_weights()) {}

 private:
  static constexpr std::size_t initial_points = 10;
  /// A proposal's cost grows with the square of the points in the model.
  static constexpr std::size_t most_remembered = 224;
  static constexpr std::size_t forgotten_at_once = 32;
  /// The model's parameters are fitted again when the results have grown by this much.
  static constexpr double growth_between_fits = 1.15;
  // Where the climb starts: next to the leaders, and at random.
  static constexpr std::size_t leaders_searched = 4;
  static constexpr std::size_t random_starts = 150;
  static constexpr std::size_t most_neighbours = 80;
  static constexpr std::size_t climbers = 2;
  static constexpr int climbing_steps = 2;

  void learn(const Observation& observation) override {
    known_.push_back(observation);
    ++told_;
    if (known_.size() > most_remembered) forget_some();
  }

  /// Positions in `known_`, fastest first.
  std::vector<std::size_t> ranking() const {
    std::vector<std::size_t> order(known_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return known_[i].cost; });
    return order;
  }

  /// At random, but never of the fastest quarter.
  void forget_some() {
    std::ranges::stable_sort(known_, {}, &Observation::cost);
    constexpr auto safe = most_remembered / 4;
    for (std::size_t i = 0; i < forgotten_at_once; ++i) {
      std::swap(known_[safe + generator().below(known_.size() - safe)], known_.back());
      known_.pop_back();
    }
  }

  /// Ranks, spread as a normal distribution is. So no outlier bends the model, and failures simply come last.
  std::vector<double> scores(const std::vector<std::size_t>& order) const {
    std::vector<double> scores(order.size());
    const auto cost_at = [&](std::size_t i) { return known_[i].cost; };
    for (const auto i : order) {
      const auto ties = std::ranges::equal_range(order, known_[i].cost, {}, cost_at);
      const auto middle =
          static_cast<double>((ties.begin() - order.begin()) + (ties.end() - order.begin())) / 2;
      const double share = middle / static_cast<double>(order.size());
      scores[i] = 4.91 * (std::pow(1 - share, 0.14) - std::pow(share, 0.14));  // Tukey's approximation.
    }
    return scores;
  }

  void update_model(const std::vector<std::size_t>& order) {
    std::vector<Features> points;
    points.reserve(known_.size());
    for (const auto& observation : known_) points.push_back(features_.of(observation.point));
    model_.observe(std::move(points), scores(order));
    if (static_cast<double>(told_) >= growth_between_fits * static_cast<double>(told_at_last_fit_)) {
      model_.fit();
      told_at_last_fit_ = told_;
    }
    // This spreads a batch out.
    for (const auto& point : pending()) model_.expect(features_.of(point));
  }

  std::optional<SpaceIndex> climb_from(std::vector<SpaceIndex> points) {
    std::set<SpaceIndex> seen;
    std::vector<std::pair<double, SpaceIndex>> rated;
    for (int step = 0;; ++step) {
      std::erase_if(points,
                    [&](const SpaceIndex& point) { return !is_new(point) || !seen.insert(point).second; });
      std::vector<Features> features;
      features.reserve(points.size());
      for (const auto& point : points) features.push_back(features_.of(point));
      const auto improvements = model_.expected_improvements(features);
      for (std::size_t i = 0; i < points.size(); ++i)
        rated.emplace_back(improvements[i], std::move(points[i]));
      std::ranges::stable_sort(rated, std::greater(), [](const auto& entry) { return entry.first; });
      rated.resize(std::min(rated.size(), climbers));
      if (rated.empty()) return std::nullopt;
      if (step == climbing_steps) return rated.front().second;
      points.clear();
      for (const auto& entry : rated) add_neighbours(points, entry.second);
    }
  }

  void add_neighbours(std::vector<SpaceIndex>& points, const SpaceIndex& centre) {
    auto near = space().neighbours(centre, generator());
    if (near.size() > most_neighbours) {
      generator().shuffle(near);
      near.resize(most_neighbours);
    }
    std::ranges::move(near, std::back_inserter(points));
  }

  std::optional<SpaceIndex> propose() override {
    const auto order = ranking();
    const bool has_a_lead = !order.empty() && known_[order.front()].cost < known_[order.back()].cost;
    if (has_hints() || told_ + pending().size() < initial_points || !has_a_lead) return initial_point();
    update_model(order);
    std::vector<SpaceIndex> starts;
    for (std::size_t i = 0; i < std::min(leaders_searched, order.size()); ++i)
      add_neighbours(starts, known_[order[i]].point);
    for (std::size_t i = 0; i < random_starts; ++i) starts.push_back(space().sample(generator()));
    const auto top = climb_from(std::move(starts));
    return top ? top : random_point();
  }

  FeatureMap features_;
  GaussianProcess model_;
  std::vector<Observation> known_;
  std::size_t told_ = 0;
  std::size_t told_at_last_fit_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_model(const Strategy::Setup& setup) {
  return std::make_unique<ModelGuided>(setup);
}

}  // namespace clgauge
