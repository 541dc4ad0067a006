#include "clgauge/compare/interleaving.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/compare/paired.hpp"
#include "clgauge/core/generator.hpp"
#include "clgauge/measure/failure_status.hpp"
#include "clgauge/measure/sampler.hpp"
#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/stats/summary.hpp"
#include "clgauge/worker/parent.hpp"

namespace clgauge {
namespace {

constexpr Seconds block_time{0.1};
constexpr std::size_t least_pairs_in_block = 4;

using Samplers = BothSides<std::optional<Sampler>>;

/// Returns the side that went first in each pair. Of every two pairs, each side leads one.
std::vector<std::size_t> launch_in_pairs(Samplers& samplers, Generator& generator) {
  std::vector<std::size_t> leaders;
  const auto start = HostClock::now();
  while (leaders.size() < least_pairs_in_block || HostClock::now() - start < block_time) {
    const std::size_t toss = generator.below(2);
    for (const auto leader : {toss, 1 - toss}) {
      leaders.push_back(leader);
      for (const auto side : {leader, 1 - leader}) {
        if (samplers[side]) samplers[side]->sample();
      }
    }
  }
  return leaders;
}

// A median, since a launch that the system interrupts takes many times as long. One for each order, since the
// leader may pay for a cold cache, and the median of two clusters could lie anywhere between them.
double paired_log_ratio(const Measurement& base, const Measurement& next,
                        const std::vector<std::size_t>& leaders) {
  if (base.clock != next.clock) return std::log(next.host_median / base.host_median);
  BothSides<std::vector<double>> by_leader;
  for (std::size_t i = 0; i < leaders.size(); ++i) {
    const Nanoseconds tick(1);
    by_leader[leaders[i]].push_back(
        std::log(std::max(next.samples[i], tick) / std::max(base.samples[i], tick)));
  }
  return (stats::median(by_leader[0]) + stats::median(by_leader[1])) / 2;
}

class Interleaver {
 public:
  Interleaver(const Session& session, const Json& request, const Channel& parent)
      : session_(session),
        parent_(parent),
        first_(request.at("first")),
        generator_(request.at("seed").get<std::uint64_t>()) {
    for (const std::size_t side : {0, 1}) {
      const auto text = request.at("workloads").at(side).get<std::string>();
      if (!text.empty()) workloads_[side] = Workload::deserialise(text);
    }
  }

  // Where a buffer lies can change a time for as long as it lives. So each side is allocated first once.
  Json measure() {
    for (const auto first : {first_, 1 - first_}) {
      if (const auto failure = measure_block(first)) return *failure;
    }
    return {{"times", {std::exp(log_sums_[0] / 2), std::exp(log_sums_[1] / 2)}}, {"warnings", warnings_}};
  }

 private:
  std::optional<Measurement> measure_block(std::size_t first) {
    Samplers samplers;
    for (const auto side : {first, 1 - first}) {
      if (!workloads_[side]) continue;
      parent_.send({{"running", side}});
      auto trial = WorkloadRunner(session_, *workloads_[side]).trial({workloads_[side]->space().first()});
      auto& sampler = samplers[side].emplace(session_, std::move(trial), MeasureOptions());
      if (!sampler.check()) return sampler.result();
      sampler.warm_up();
    }
    parent_.send({{"running", nullptr}});
    const auto leaders = launch_in_pairs(samplers, generator_);

    BothSides<Measurement> results;
    for (const std::size_t side : {0, 1}) {
      if (samplers[side]) results[side] = samplers[side]->result();
      warnings_.insert(results[side].warnings.begin(), results[side].warnings.end());
    }
    const double log_base = std::log(results[samplers[0] ? 0 : 1].median.count());
    log_sums_[0] += log_base;
    log_sums_[1] +=
        log_base + (samplers[0] && samplers[1] ? paired_log_ratio(results[0], results[1], leaders) : 0);
    return std::nullopt;
  }

  const Session& session_;
  const Channel& parent_;
  std::size_t first_;
  Generator generator_;
  BothSides<std::optional<Workload>> workloads_;
  BothSides<double> log_sums_{};
  std::set<std::string> warnings_;
};

}  // namespace

void serve_interleaving() {
  serve_as_worker(interleaving_role, [](Channel& parent) {
    std::optional<Session> session;
    while (const auto line = parent.receive()) {
      const auto request = Json::parse(*line);
      if (!session) session.emplace(request.at("device").get<std::string>());
      try {
        parent.send(Interleaver(*session, request, parent).measure());
      } catch (const std::exception& error) {
        const auto failed = failed_measurement(error);
        if (failed.status == Status::invalid) throw;  // The spec's fault, not the kernel's.
        parent.send(failed);
      }
    }
  });
}

}  // namespace clgauge
