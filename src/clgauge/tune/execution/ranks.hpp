#pragma once

#include <optional>
#include <string>

namespace clgauge {

/// The processes of one job, as mpirun or srun started them, and the messages between them.
class Ranks {
 public:
  struct Place {
    std::size_t rank = 0;
    std::size_t count = 1;
  };
  struct Message {
    std::size_t from = 0;
    std::string text;
  };

  /// Waits for the others to end too, unless the job was abandoned.
  virtual ~Ranks() = default;

  virtual Place in_job() const = 0;
  virtual Place on_machine() const = 0;
  virtual std::string machine() const = 0;

  // Neither waits. The messages from one rank to another keep their order.
  virtual void send(std::size_t to, std::string text) = 0;
  virtual std::optional<Message> receive() = 0;

  /// A rank is lost. The whole job will be killed when this process exits.
  virtual void abandon() = 0;
};

}  // namespace clgauge
