#include "clgauge/compare/spec_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/compare/interleaving.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/core/generator.hpp"
#include "clgauge/spec/workload.hpp"

namespace clgauge {
namespace {

struct WorkloadPair {
  std::string name;
  /// Serialised. Empty for a side that lacks these sizes.
  BothSides<std::string> workloads;

  bool is_whole() const { return !workloads[0].empty() && !workloads[1].empty(); }
};

std::vector<WorkloadPair> pair_by_sizes(const SpecPairOptions& options) {
  std::vector<WorkloadPair> pairs;
  std::map<Settings, std::size_t> positions;
  for (const std::size_t side : {0, 1}) {
    for (const auto& workload : load_workloads(options.files[side], options.assignments)) {
      auto sizes = workload.sizes();
      std::ranges::sort(sizes);
      const auto [position, is_new] = positions.try_emplace(sizes, pairs.size());
      auto& pair = is_new ? pairs.emplace_back() : pairs[position->second];
      pair.name = workload.name();
      pair.workloads[side] = workload.serialise();
    }
  }
  if (std::ranges::any_of(pairs, &WorkloadPair::is_whole)) return pairs;
  throw InputError(
      fmt::format("{} and {} have no benchmark in common: they have {} and {}. Give both the same \"sizes\", "
                  "or use --set.",
                  options.files[0], options.files[1], pairs.front().name, pairs.back().name));
}

class SpecPairs : public PairSource {
 public:
  explicit SpecPairs(SpecPairOptions options)
      : options_(std::move(options)), pairs_(pair_by_sizes(options_)), generator_(options_.seed) {}

  std::vector<Entry> entries() const override {
    std::vector<Entry> listed;
    listed.reserve(pairs_.size());
    for (const auto& pair : pairs_) listed.push_back({pair.name, pair.is_whole()});
    return listed;
  }

  void start_round() override {
    if (worker_) worker_->shut_down();
    worker_.reset();
  }

  BothSides<SideOutcome> measure(std::size_t entry, std::size_t first) override {
    const auto& pair = pairs_[entry];
    const auto together = attempt(pair, first);
    if (!together.failure) return together.outcomes;

    // Whether it is a new failure depends on how the other side does alone.
    BothSides<SideOutcome> outcomes;
    for (const std::size_t side : {0, 1}) {
      auto alone = pair;
      alone.workloads[1 - side].clear();
      if (alone.workloads[side].empty()) continue;
      const auto tried = together.culprit == side ? together : attempt(alone, side);
      outcomes[side] = tried.failure.value_or(tried.outcomes[side]);
    }
    if (std::ranges::count(outcomes, SideOutcome::State::failed, &SideOutcome::state) == 0)
      outcomes[1] =
          SideOutcome::of_failure("while both sides ran, but not alone: " + together.failure->message);
    return outcomes;
  }

 private:
  struct Attempt {
    BothSides<SideOutcome> outcomes{};
    std::optional<SideOutcome> failure{};
    /// Unknown once both sides are launching.
    std::optional<std::size_t> culprit{};
  };

  Attempt attempt(const WorkloadPair& pair, std::size_t first) {
    if (!worker_) worker_.emplace(interleaving_role, options_.deadlines, false);
    worker_->send({{"device", options_.device},
                   {"workloads", pair.workloads},
                   {"first", first},
                   {"seed", generator_()}});
    Attempt tried;
    auto event = worker_->wait();
    for (; event.message && event.message->contains("running"); event = worker_->wait()) {
      const auto& side = event.message->at("running");
      tried.culprit = side.is_null() ? std::nullopt : std::optional(side.get<std::size_t>());
    }
    if (event.loss || event.message->contains("status")) {
      const auto failed = event.loss ? *event.loss : event.message->get<Measurement>();
      tried.failure = SideOutcome::of_failure(to_string(failed.status) + ": " + failed.message);
      worker_.reset();  // A stray write or a failed launch may have damaged it.
      return tried;
    }
    for (const std::size_t side : {0, 1}) {
      if (!pair.workloads[side].empty())
        tried.outcomes[side] = SideOutcome::of_value(event.message->at("times").at(side));
    }
    for (const auto& warning : event.message->at("warnings"))
      warnings.push_back(pair.name + ": " + warning.get<std::string>());
    return tried;
  }

  SpecPairOptions options_;
  std::vector<WorkloadPair> pairs_;
  Generator generator_;
  std::optional<Worker> worker_;
};

}  // namespace

std::unique_ptr<PairSource> spec_pairs(SpecPairOptions options) {
  return std::make_unique<SpecPairs>(std::move(options));
}

}  // namespace clgauge
