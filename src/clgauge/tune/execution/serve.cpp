#include "clgauge/tune/execution/serve.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "clgauge/measure/failure_status.hpp"
#include "clgauge/measure/spec_arguments.hpp"
#include "clgauge/os/activity.hpp"
#include "clgauge/tune/execution/racing.hpp"
#include "clgauge/tune/protocol.hpp"
#include "clgauge/tune/tune.hpp"
#include "clgauge/worker/parent.hpp"

namespace clgauge {
namespace {

bool has_offered_to_serve = false;

/// A long search would otherwise keep every program that it ever built.
constexpr std::size_t candidates_between_purges = 2000;

/// No candidate can be judged, so this ends the search.
class ReferenceError : public InputError {
 public:
  using InputError::InputError;
};

class TuningServer {
 public:
  void answer(const Json& request, const Channel& parent) {
    const auto& verb = request.at("do");
    show_subject(0);
    if (verb == "load") return load(request);
    if (verb == "describe") return parent.send({{"device", session_->info()}});
    if (verb == "probe") return parent.send(probe(settings_from_json(request.at("parameters"))));
    const auto& first = request.at("first");
    runner_->hold_against(first.is_null() ? std::nullopt : std::optional(first.get<Candidate>()));
    parent.send(verb == "prepare"   ? prepare(request)
                : verb == "measure" ? measure_prepared(request)
                                    : race(request));
  }

 private:
  struct Entrant {
    Outcome outcome;
    std::optional<Sampler> sampler{};

    bool in_the_running() const { return outcome.trial.measurement.ok(); }
  };

  void load(const Json& request) {
    if (!session_) session_.emplace(request.at("device").get<std::string>());
    prepared_.clear();
    workload_ = Workload::deserialise(request.at("workload"));
    runner_.emplace(*session_, *workload_);
  }

  Json probe(const Configuration& configuration) const {
    try {
      const auto plan = runner_->plan({configuration});
      const auto limits = plan.kernel.limits();
      return {{"preferred_multiple", limits.preferred_multiple},
              {"has_required_size", !limits.required.empty()},
              {"local", plan.grid.local},
              {"bytes", device_bytes(plan.arguments)}};
    } catch (const InputError&) {
      return Json::object();  // The search meets it again, and records it.
    }
  }

  /// Runs one step, unless the entrant has already failed. An exception becomes its status.
  static void attempt(Entrant& entrant, const std::function<void()>& step) {
    try {
      if (entrant.in_the_running()) step();
    } catch (const ReferenceError&) {
      throw;
    } catch (const std::exception& error) {
      const auto& failure = entrant.outcome.trial.measurement = failed_measurement(error);
      entrant.outcome.bad_input =
          failure.status == Status::invalid && dynamic_cast<const GridError*>(&error) == nullptr;
    }
  }

  template <class Step>
  static auto for_the_reference(int subject, const Step& step) {
    show_subject(reference_subject);
    try {
      auto result = step();
      show_subject(subject);
      return result;
    } catch (const InputError& error) {
      throw ReferenceError(error.what());
    }
  }

  Entrant build(const Candidate& candidate, int subject) {
    Entrant entrant{{candidate, {candidate.parameters, candidate.local.extent}}};
    show_subject(subject);
    attempt(entrant, [&] {
      auto& trial = entrant.outcome.trial;

      const auto plan = runner_->plan(candidate);
      trial.local = plan.grid.local;
      const auto limits = plan.kernel.limits();
      trial.past_stated_limit = limits.required.empty() && trial.local.total() > limits.kernel_max_size;
      if (workload_->has_reference())
        for_the_reference(subject, [&] { return runner_->build(candidate.parameters, Role::reference); });
    });
    return entrant;
  }

  void check(Entrant& entrant, int subject) {
    attempt(entrant, [&] {
      auto trial = for_the_reference(subject, [&] { return runner_->trial(entrant.outcome.candidate); });
      auto& sampler = entrant.sampler.emplace(*session_, std::move(trial), brief_sampling);
      if (!sampler.check()) entrant.outcome.trial.measurement = sampler.result();
    });
  }

  Json prepare(const Json& request) {
    if (++candidates_seen_ % candidates_between_purges == 0) session_->forget_programs();
    auto entrant = build(request.at("candidate"), 0);
    if (request.at("check")) check(entrant, 0);
    if (!entrant.in_the_running()) return {{"outcome", entrant.outcome}};
    prepared_.insert_or_assign(request.at("id").get<std::size_t>(), std::move(entrant));
    return Json::object();
  }

  Json measure_prepared(const Json& request) {
    auto entrant = std::move(prepared_.extract(request.at("id").get<std::size_t>()).mapped());
    if (entrant.sampler) {
      attempt(entrant, [&] { entrant.sampler->reclaim_memory(); });
    } else {
      check(entrant, 0);
    }
    attempt(entrant, [&] {
      const auto& best = request.at("best_ns");
      sample_briefly(*entrant.sampler,
                     best.is_null() ? std::nullopt : std::optional(Nanoseconds(best.get<double>())));
      entrant.outcome.trial.measurement = entrant.sampler->result();
    });
    return {{"outcome", entrant.outcome}};
  }

  Json race(const Json& request) {
    std::vector<Outcome> outcomes;
    std::vector<Sampler> samplers;
    for (const auto& candidate : request.at("candidates")) {
      const auto position = static_cast<int>(outcomes.size());
      auto entrant = build(candidate, position);
      check(entrant, position);
      if (!entrant.in_the_running()) return {{"outcome", entrant.outcome}};
      outcomes.push_back(entrant.outcome);
      samplers.push_back(*entrant.sampler);
    }
    try {
      show_subject(0);
      samplers.front().warm_up();
      race_in_rounds(samplers, Seconds(request.at("seconds").get<double>()));
    } catch (const OpenClError& error) {
      return {
          {"outcome", Outcome::failed(outcomes.at(shown_subject()).candidate, failed_measurement(error))}};
    }
    for (std::size_t i = 0; i < outcomes.size(); ++i) outcomes[i].trial.measurement = samplers[i].result();
    return {{"outcomes", outcomes}};
  }

  std::optional<Session> session_;
  std::optional<Workload> workload_;
  std::optional<WorkloadRunner> runner_;
  std::map<std::size_t, Entrant> prepared_;
  std::size_t candidates_seen_ = 0;
};

}  // namespace

void serve_if_worker() {
  has_offered_to_serve = true;
  serve_as_worker(tuning_role, [](Channel& parent) {
    TuningServer server;
    while (const auto line = parent.receive()) server.answer(Json::parse(*line), parent);
  });
}

bool serve_if_worker_was_called() { return has_offered_to_serve; }

}  // namespace clgauge
