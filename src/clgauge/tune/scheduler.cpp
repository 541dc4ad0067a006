#include "clgauge/tune/scheduler.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace clgauge {
namespace {

/// For each worker. On a CPU, a turn ends with cores idle while its last build finishes, so turns should be
/// long. On a GPU, launches stall for seconds while the workers' contexts start, and builds can go on.
constexpr std::size_t builds_ahead = 6;

}  // namespace

std::size_t Scheduler::count_in(Stage stage) const {
  return static_cast<std::size_t>(std::ranges::count(slots_, stage, &Slot::stage));
}

std::size_t Scheduler::count_prepared() const {
  std::size_t count = 0;
  for (const auto& slot : slots_) count += slot.prepared.size();
  return count;
}

bool Scheduler::find_work_for(std::size_t number) {
  auto& waiting = slots_[number].waiting;
  while (waiting.empty()) {
    auto candidate = search_.next();
    if (!candidate) break;
    const auto builder = builders_.try_emplace(candidate->parameters, number).first->second;
    slots_[builder].waiting.push_back({next_id_++, std::move(*candidate)});
  }
  // A CPU driver compiles again for each local size, which is worth sharing out.
  auto& longest =
      std::ranges::max_element(slots_, {}, [](const Slot& slot) { return slot.waiting.size(); })->waiting;
  if (waiting.empty() && on_cpu_ && longest.size() > 1) {
    waiting.push_back(std::move(longest.back()));
    longest.pop_back();
  }
  return !waiting.empty();
}

void Scheduler::start_preparing() {
  const auto usable = ledger_.awaits_standard() ? 1 : slots_.size();
  const auto most_ahead = ledger_.awaits_standard() ? 1 : builds_ahead * usable;
  for (std::size_t number = 0; number < usable; ++number) {
    auto& slot = slots_[number];
    if (count_prepared() + count_in(Stage::preparing) >= most_ahead || !search_.has_time()) return;
    if (slot.stage != Stage::idle || (!on_cpu_ && slot.prepared.size() >= builds_ahead) ||
        !find_work_for(number))
      continue;
    slot.current = std::move(slot.waiting.front());
    slot.waiting.pop_front();
    slot.stage = Stage::preparing;
    pool_.at(number).send({{"do", "prepare"},
                           {"id", slot.current.id},
                           {"candidate", slot.current.candidate},
                           {"first", ledger_.first()},
                           {"check", on_cpu_ && !slot.current.second_chance}});
  }
}

void Scheduler::start_measuring() {
  if (count_in(Stage::measuring) > 0) return;
  // The oldest goes first, so that none waits for ever.
  const auto age = [](const Slot& slot) {
    return slot.stage == Stage::idle && !slot.prepared.empty() ? slot.prepared.front().id : SIZE_MAX;
  };
  const auto slot = std::ranges::min_element(slots_, {}, age);
  if (age(*slot) == SIZE_MAX) return;
  slot->current = std::move(slot->prepared.front());
  slot->prepared.pop_front();
  slot->stage = Stage::measuring;
  const auto best = ledger_.best_launch();
  pool_.at(static_cast<std::size_t>(slot - slots_.begin()))
      .send({{"do", "measure"},
             {"id", slot->current.id},
             {"first", ledger_.first()},
             {"best_ns", best ? Json(best->count()) : Json()}});
}

void Scheduler::start_work() {
  if (!on_cpu_) {
    start_measuring();
    start_preparing();
    return;
  }
  if (count_prepared() + count_in(Stage::measuring) == 0) measuring_turn_ = false;
  if (!measuring_turn_) start_preparing();
  measuring_turn_ = count_in(Stage::preparing) == 0;
  if (measuring_turn_) start_measuring();
}

void Scheduler::finish(const Outcome& outcome) {
  ledger_.record(outcome);
  search_.finished(outcome);
}

void Scheduler::replace_worker(std::size_t number) {
  auto& slot = slots_[number];
  pool_.discard(number);
  slot.waiting.insert(slot.waiting.begin(), slot.prepared.begin(), slot.prepared.end());
  slot.prepared.clear();
  slot.has_launched = false;
}

void Scheduler::take_loss(std::size_t number, const Worker::News& news) {
  auto& slot = slots_[number];
  // An earlier kernel may have damaged the process, and other workers may have taken the cores.
  const bool may_be_innocent = news.loss->status == Status::crashed
                                   ? slot.has_launched
                                   : on_cpu_ && slot.stage == Stage::preparing && slots_.size() > 1;
  const bool tries_again = may_be_innocent && !slot.current.second_chance;
  if (!tries_again) pool_.blame_reference_for(news);
  replace_worker(number);
  if (tries_again) {
    slot.waiting.push_front({slot.current.id, slot.current.candidate, true});
  } else {
    finish(Outcome::failed(slot.current.candidate, *news.loss));
  }
}

void Scheduler::take(std::size_t number, const Worker::News& news) {
  auto& slot = slots_[number];
  if (news.loss) {
    take_loss(number, news);
  } else if (news.message->contains("outcome")) {
    const Outcome outcome = news.message->at("outcome");
    slot.has_launched = true;
    if (spoils_worker(outcome.trial.measurement.status)) replace_worker(number);
    finish(outcome);
  } else {
    slot.has_launched = slot.has_launched || on_cpu_;
    slot.prepared.push_back(slot.current);
  }
  slot.stage = Stage::idle;
}

void Scheduler::run() {
  while (true) {
    start_work();

    std::vector<Worker*> busy;
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < slots_.size(); ++number) {
      if (slots_[number].stage == Stage::idle) continue;
      busy.push_back(&pool_.at(number));
      numbers.push_back(number);
    }
    if (busy.empty()) return;
    if (const auto news = Worker::poll(busy))
      take(numbers.at(static_cast<std::size_t>(std::ranges::find(busy, news->from) - busy.begin())), *news);
  }
}

}  // namespace clgauge
