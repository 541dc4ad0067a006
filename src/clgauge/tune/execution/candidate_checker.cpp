#include "clgauge/tune/execution/candidate_checker.hpp"

#include "clgauge/measure/failure_status.hpp"
#include "clgauge/os/activity.hpp"
#include "clgauge/tune/execution/code_hash.hpp"
#include "clgauge/tune/execution/racing.hpp"

namespace clgauge {
namespace {

template <class Step>
auto for_the_reference(int subject, const Step& step) {
  show_subject(reference_subject);
  try {
    auto result = step();
    show_subject(subject);
    return result;
  } catch (const InputError& error) {
    throw ReferenceError(error.what());
  }
}

}  // namespace

void PreparedCandidate::attempt(const std::function<void()>& step) {
  try {
    if (ok()) step();
  } catch (const ReferenceError&) {
    throw;
  } catch (const std::exception& error) {
    const auto& failure = outcome.trial.measurement = failed_measurement(error);
    outcome.bad_input =
        failure.status == Status::invalid && dynamic_cast<const GridError*>(&error) == nullptr;
  }
}

PreparedCandidate CandidateChecker::build(const Candidate& candidate, int subject) {
  PreparedCandidate prepared{Outcome::of(candidate)};
  show_subject(subject);
  prepared.attempt([&] {
    auto& trial = prepared.outcome.trial;
    const auto plan = runner_.plan(candidate);
    trial.local = plan.local();
    trial.steps = plan.steps;
    trial.code_hash = code_hash_of(workload_, candidate.parameters, plan);
    trial.resources = plan.resources();
    trial.past_stated_limit = plan.is_past_stated_limit();
    if (!workload_.has_reference()) return;
    for_the_reference(subject, [&] {
      runner_.build(candidate.parameters, Role::reference);
      return true;
    });
  });
  return prepared;
}

void CandidateChecker::check(PreparedCandidate& prepared, int subject, Scrutiny scrutiny) {
  prepared.attempt([&] {
    const bool is_held_against_others = !workload_.has_reference() && !workload_.expects_every_output();
    const auto findings =
        is_held_against_others ? std::make_shared<Findings>(prepared.outcome.findings) : nullptr;
    auto trial = for_the_reference(
        subject, [&] { return runner_.trial(prepared.outcome.candidate, findings, scrutiny); });
    auto& sampler = prepared.sampler.emplace(session_, std::move(trial), brief_sampling);
    if (!sampler.check()) prepared.outcome.trial.measurement = sampler.result();
    if (findings) prepared.outcome.findings = *findings;
  });
}

PreparedCandidate CandidateChecker::build_and_check(const Candidate& candidate, int subject,
                                                    Scrutiny scrutiny) {
  auto prepared = build(candidate, subject);
  check(prepared, subject, scrutiny);
  return prepared;
}

}  // namespace clgauge
