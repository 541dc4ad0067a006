#include <mpi.h>

#include <array>
#include <cstdlib>
#include <list>

#include "clgauge/mpi/join.hpp"

namespace clgauge {
namespace {

Ranks::Place place_among(MPI_Comm group) {
  int rank = 0;
  int count = 0;
  MPI_Comm_rank(group, &rank);
  MPI_Comm_size(group, &count);
  return {static_cast<std::size_t>(rank), static_cast<std::size_t>(count)};
}

/// MPI's default is to end the job at any error, so no call here returns one.
class MpiRanks : public Ranks {
 public:
  MpiRanks() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm neighbours = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
    on_machine_ = place_among(neighbours);
    MPI_Comm_free(&neighbours);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  ~MpiRanks() override {
    if (is_abandoned_) return;
    for (auto& pending : outbox_) MPI_Wait(&pending.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

  Place in_job() const override { return place_among(MPI_COMM_WORLD); }
  Place on_machine() const override { return on_machine_; }

  std::string machine() const override {
    std::array<char, MPI_MAX_PROCESSOR_NAME + 1> name{};
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    return name.data();
  }

  // Two ranks that each waited to deliver a long message to the other would wait for ever.
  void send(std::size_t to, std::string text) override {
    auto& pending = outbox_.emplace_back(PendingSend{std::move(text), MPI_REQUEST_NULL});
    MPI_Isend(pending.text.data(), static_cast<int>(pending.text.size()), MPI_CHAR, static_cast<int>(to), 0,
              MPI_COMM_WORLD, &pending.request);
  }

  std::optional<Message> receive() override {
    outbox_.remove_if([](PendingSend& pending) {
      int is_delivered = 0;
      MPI_Test(&pending.request, &is_delivered, MPI_STATUS_IGNORE);
      return is_delivered != 0;
    });
    int has_come = 0;
    MPI_Status status{};
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    Message message{static_cast<std::size_t>(status.MPI_SOURCE), std::string(length, '\0')};
    MPI_Recv(message.text.data(), length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  // Not at once: the cause has yet to be printed.
  void abandon() override {
    is_abandoned_ = true;
    std::atexit([] { MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE); });
  }

 private:
  struct PendingSend {
    std::string text;
    MPI_Request request;
  };

  Place on_machine_;
  std::list<PendingSend> outbox_;
  bool is_abandoned_ = false;
};

}  // namespace

std::unique_ptr<Ranks> join_job() {
  auto ranks = std::make_unique<MpiRanks>();
  if (ranks->in_job().count == 1) return nullptr;
  return ranks;
}

}  // namespace clgauge
