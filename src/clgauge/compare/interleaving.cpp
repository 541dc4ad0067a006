#include "clgauge/compare/interleaving.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/compare/paired.hpp"
#include "clgauge/core/generator.hpp"
#include "clgauge/measure/failure_status.hpp"
#include "clgauge/measure/sampler.hpp"
#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/worker/parent.hpp"

namespace clgauge {
namespace {

constexpr Seconds block_time{0.1};
constexpr std::size_t least_pairs_in_block = 4;

using Samplers = BothSides<std::optional<Sampler>>;

/// Of every two pairs, each side leads one.
void launch_in_pairs(Samplers& samplers, Generator& generator) {
  const auto start = HostClock::now();
  for (std::size_t pairs = 0; pairs < least_pairs_in_block || HostClock::now() - start < block_time;
       pairs += 2) {
    const std::size_t toss = generator.below(2);
    for (const auto side : {toss, 1 - toss, 1 - toss, toss}) {
      if (samplers[side]) samplers[side]->sample();
    }
  }
}

// A neighbour only ever adds time, and can disturb half of the launches, where a median jumps between the two
// clusters. With both cores contended, the ratio of lower quartiles was six times as steady.
double log_lower_quartile(std::vector<Nanoseconds> samples) {
  std::ranges::sort(samples);
  return std::log(std::max(samples[samples.size() / 4].count(), 1.0));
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
    launch_in_pairs(samplers, generator_);

    BothSides<Measurement> results;
    for (const std::size_t side : {0, 1}) {
      if (samplers[side]) results[side] = samplers[side]->result();
      warnings_.insert(results[side].warnings.begin(), results[side].warnings.end());
    }
    // If one side's event times are not to be trusted, only the host's clock is common to both.
    const bool by_host = samplers[0] && samplers[1] && results[0].clock != results[1].clock;
    for (const std::size_t side : {0, 1}) {
      if (!samplers[side]) continue;
      const auto& result = results[side];
      log_sums_[side] += by_host ? std::log(result.host_median.count()) : log_lower_quartile(result.samples);
    }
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
