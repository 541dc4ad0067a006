#include "clgauge/compare/spec_pairs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "clgauge/compare/pair_workers.hpp"
#include "clgauge/compare/side_trees.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/core/generator.hpp"
#include "clgauge/measure/workload_runner.hpp"

namespace clgauge {
namespace {

using PairReply = PairWorkers::Reply;

/// Of the device's memory, and of the host's. Each buffer has several copies.
constexpr double memory_share_for_prepared_pairs = 1.0 / 16;

/// Other workers' memory, or their launches, can cause these.
bool may_come_from_crowding(const Measurement& failure, bool ran_beside_others) {
  return failure.status == Status::launch_failed ||
         (failure.status == Status::timeout && ran_beside_others) ||
         (failure.status == Status::crashed && failure.message.find("signal 9 ") != std::string::npos);
}

/// Two specs may share a kernel on purpose, if they differ in how they run it.
std::optional<std::string> require_own_sources(const WorkloadPair& pair, const SideTrees& trees,
                                               bool is_tuned_alike) {
  const auto& [base, next] = pair.workloads;
  for (const std::size_t side : {0, 1}) {
    if (auto warning = trees.require_own(side, pair.workloads[side]->input_files())) return warning;
  }
  const auto kernel = real_path(base->input_files().front());
  if (kernel != real_path(next->input_files().front())) return std::nullopt;
  if (is_tuned_alike && default_candidate(*base) == default_candidate(*next) &&
      base->fingerprint() == next->fingerprint())
    return trees.object_to_shared(kernel);
  if (trees.is_one_tree()) return std::nullopt;
  return fmt::format("BASE and NEW both read {}, so only a change to their specs can show.",
                     base->input_files().front().string());
}

class SpecPairs : public PairSource {
 public:
  SpecPairs(std::vector<WorkloadPair> pairs, SpecPairOptions options)
      : options_(std::move(options)),
        generator_(options_.seed),
        workers_(options_.device, options_.deadlines) {
    warnings = warnings_of_shared_sources(pairs, options_);
    for (auto& pair : pairs) rows_.push_back({.pair = std::move(pair), .first = generator_.below(2)});
  }

  std::vector<Entry> entries() const override {
    std::vector<Entry> listed;
    listed.reserve(rows_.size());
    for (const auto& row : rows_) listed.push_back({row.pair.name, row.pair.is_whole()});
    return listed;
  }

  // The first goes alone. It fills the driver's cache of builds, shows how many fit side by side, and keeps
  // a kernel that hangs from doing so in every worker.
  std::size_t prepare(std::size_t entry, std::size_t wanted) override {
    auto& row = rows_[entry];
    prepared_.clear();
    if (!row.has_both_workloads()) return 1;
    auto members = workers_.take(entry, std::min(wanted, row.most_at_once.value_or(wanted)), wanted);
    auto rest = std::span(members);
    if (!row.most_at_once) {
      prepare_in(rest.first(1), entry);
      rest = rest.subspan(1, std::min(rest.size(), row.most_at_once.value_or(1)) - 1);
    }
    prepare_in(rest, entry);
    const auto is_crowded_out = [&](const Prepared& one) {
      return one.reply.failure && may_come_from_crowding(*one.reply.failure, !rest.empty());
    };
    if (workers_.size() > 1 && std::ranges::any_of(prepared_, is_crowded_out)) {
      workers_.stop_all();
      row.most_at_once = 1;
      return prepare(entry, 1);
    }
    // A row must not be decided by the pairs that went well.
    std::ranges::stable_partition(prepared_,
                                  [](const Prepared& one) { return one.reply.failure.has_value(); });
    return prepared_.front().reply.failure ? 1 : prepared_.size();
  }

  BothSides<SideOutcome> measure(std::size_t entry, std::size_t /*first*/) override {
    if (!rows_[entry].has_both_workloads()) return {measure_alone(entry, 0), measure_alone(entry, 1)};
    // A failure has cost the turn its other workers.
    if (prepared_.empty()) prepare(entry, 1);
    const auto together = finish(prepared_.front(), entry);
    prepared_.pop_front();
    if (!together.failure) {
      const auto& verified = together.message->at("verified");
      marks[entry].verified = {verified.at(0).get<bool>(), verified.at(1).get<bool>()};
      return {outcome_in(together, 0), outcome_in(together, 1)};
    }

    // Whether it is a new failure depends on how the other side does alone.
    for (const auto& unused : std::exchange(prepared_, {})) workers_.discard(unused.member);
    BothSides<SideOutcome> outcomes;
    for (const std::size_t side : {0, 1})
      outcomes[side] = together.culprit == side ? outcome_in(together, side) : measure_alone(entry, side);
    if (std::ranges::count(outcomes, SideOutcome::State::failed, &SideOutcome::state) == 0)
      outcomes[1] =
          SideOutcome::of_failure("while both sides ran, but not alone: " + outcome_in(together, 1).message);
    return outcomes;
  }

 private:
  struct Row {
    WorkloadPair pair;
    /// The side that is built and given memory first. They take turns.
    std::size_t first = 0;
    /// Known after the first preparation, as are the candidates.
    std::optional<std::size_t> most_at_once{};
    Json candidates = {nullptr, nullptr};
    /// Once they are known to differ, or cannot be compared, that need not be found again.
    bool compares_outputs = true;

    bool has_both_workloads() const { return pair.workloads[0] && pair.workloads[1]; }
  };

  struct Prepared {
    PairWorkers::Member* member;
    PairReply reply;
  };

  Json request_for(Row& row, BothSides<bool> sides) const {
    BothSides<std::string> texts;
    for (const std::size_t side : {0, 1}) {
      if (sides[side]) texts[side] = row.pair.workloads[side]->serialise();
    }
    row.first = 1 - row.first;
    return {{"prepare", texts},
            {"first", row.first},
            {"candidates", row.candidates},
            {"tuned", options_.tuned},
            {"compare", sides[0] && sides[1] && row.compares_outputs}};
  }

  void prepare_in(std::span<PairWorkers::Member* const> members, std::size_t entry) {
    auto& row = rows_[entry];
    for (auto* const member : members) member->send(request_for(row, {true, true}));
    for (auto* const member : members) {
      const auto& reply = prepared_.emplace_back(Prepared{member, member->await()}).reply;
      if (reply.failure) continue;
      const auto& answer = *reply.message;
      row.candidates = answer.at("candidates");
      if (!row.most_at_once)
        row.most_at_once = room_for(answer.at("bytes"), Seconds(answer.at("launch_seconds").get<double>()));
      const std::string differs = answer.at("differs");
      const std::string varies = answer.at("varies");
      if (marks[entry].differs.empty()) marks[entry].differs = differs;
      if (!varies.empty()) warnings.push_back(row.pair.name + ": " + varies);
      row.compares_outputs = row.compares_outputs && differs.empty() && varies.empty();
    }
  }

  /// Launches side by side share the device, and each must still end well within its deadline.
  std::size_t room_for(double bytes, Seconds launch) const {
    const double host_bytes =
        static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
    const double memory = std::min(host_bytes, static_cast<double>(workers_.device_memory_bytes()));
    const double room =
        std::min(memory_share_for_prepared_pairs * memory / (bytes + 1), options_.deadlines.launch / launch);
    return static_cast<std::size_t>(std::clamp(room, 1.0, 1e3));
  }

  /// Measures what was prepared, unless that failed.
  PairReply finish(const Prepared& prepared, std::size_t entry) {
    auto reply = prepared.reply;
    if (!reply.failure) {
      pass_on_warnings(reply, entry);
      prepared.member->send({{"measure", generator_()}});
      reply = prepared.member->await();
    }
    if (!reply.failure) {
      pass_on_warnings(reply, entry);
      return reply;
    }
    workers_.discard(prepared.member);
    if (reply.failure->status == Status::invalid && !options_.is_suite)
      throw InputError(reply.failure->message);
    return reply;
  }

  void pass_on_warnings(const PairReply& reply, std::size_t entry) {
    for (const auto& warning : reply.message->at("warnings"))
      warnings.push_back(rows_[entry].pair.name + ": " + warning.get<std::string>());
  }

  static SideOutcome outcome_in(const PairReply& reply, std::size_t side) {
    if (reply.failure)
      return SideOutcome::of_failure(to_string(reply.failure->status) + ": " + reply.failure->message);
    return SideOutcome::of_value(reply.message->at("times").at(side));
  }

  SideOutcome measure_alone(std::size_t entry, std::size_t side) {
    auto& row = rows_[entry];
    if (!row.pair.faults[side].empty())
      return SideOutcome::of_failure(to_string(Status::invalid) + ": " + row.pair.faults[side]);
    if (!row.pair.workloads[side]) return {};
    auto* const member = workers_.take(entry, 1, 1).front();
    member->send(request_for(row, {side == 0, side == 1}));
    const auto reply = finish({member, member->await()}, entry);
    if (!reply.failure) marks[entry].verified[side] = reply.message->at("verified").at(side).get<bool>();
    return outcome_in(reply, side);
  }

  SpecPairOptions options_;
  Generator generator_;
  std::vector<Row> rows_;
  PairWorkers workers_;
  /// Of the row whose turn it is.
  std::deque<Prepared> prepared_;
};

}  // namespace

std::vector<std::string> warnings_of_shared_sources(const std::vector<WorkloadPair>& pairs,
                                                    const SpecPairOptions& options) {
  const SideTrees trees(options.files, options.allows_same_files);
  const bool is_tuned_alike = options.tuned[0] == options.tuned[1];
  std::vector<std::string> warnings;
  if (trees.is_one_path() && is_tuned_alike) warnings.emplace_back(only_noise_warning);
  for (const auto& pair : pairs) {
    if (trees.is_one_path() || !pair.workloads[0] || !pair.workloads[1]) continue;
    if (auto warning = require_own_sources(pair, trees, is_tuned_alike))
      warnings.push_back(std::move(*warning));
  }
  return warnings;
}

std::unique_ptr<PairSource> spec_pairs(std::vector<WorkloadPair> pairs, SpecPairOptions options) {
  return std::make_unique<SpecPairs>(std::move(pairs), std::move(options));
}

}  // namespace clgauge
