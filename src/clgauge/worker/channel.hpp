#pragma once

#include <optional>
#include <string>

#include "clgauge/os/descriptor.hpp"
#include "clgauge/results/json.hpp"

namespace clgauge {

/// JSON messages, one a line, over a socket of their own: kernels print to standard output.
class Channel {
 public:
  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.number(); }

  /// If the other end is gone, the message is dropped; receiving then tells of it.
  void send(const Json& message) const;

  /// Reads once, waiting if there is nothing. False when the other end is gone.
  bool fill();
  /// The next whole line that fill() has brought in.
  std::optional<std::string> take_line();
  /// Waits for a whole line. Nothing when the other end is gone.
  std::optional<std::string> receive();

 private:
  Descriptor socket_;
  std::string received_;
  std::size_t searched_ = 0;
};

}  // namespace clgauge
