#include "clgauge/tune/execution/crew.hpp"

#include <nlohmann/json.hpp>

#include "clgauge/tune/protocol.hpp"

namespace clgauge {

Crew::Crew(const TuneOptions& options)
    : deadlines_{options.launch_timeout, options.build_timeout, options.build_timeout},
      silent_(!options.verbose) {}

void Crew::send(Seat seat, const Json& request) {
  auto& [worker, owes_answer] = members_[seat];
  if (!worker) worker = std::make_unique<Worker>(tuning_role, deadlines_, silent_);
  worker->send(request);
  owes_answer = request.at("do") != "load";
}

std::optional<SeatNews> Crew::poll(std::chrono::milliseconds patience) {
  std::vector<Worker*> busy;
  for (const auto& entry : members_) {
    if (entry.second.owes_answer) busy.push_back(entry.second.worker.get());
  }
  const auto news = Worker::poll(busy, patience);
  if (!news) return std::nullopt;
  auto& [seat, member] =
      *std::ranges::find(members_, news->from, [](const auto& entry) { return entry.second.worker.get(); });
  member.owes_answer = false;
  return SeatNews{seat, news->message, news->loss, news->from->subject()};
}

void Crew::dismiss() {
  std::erase_if(members_, [](const auto& entry) { return entry.second.owes_answer || !entry.second.worker; });
  // All are told before any is waited for: closing a context takes a while.
  for (auto& entry : members_) entry.second.worker->hang_up();
  for (auto& entry : members_) entry.second.worker->dismiss();
  members_.clear();
}

}  // namespace clgauge
