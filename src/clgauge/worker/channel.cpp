#include "clgauge/worker/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace clgauge {

void Channel::send(const Json& message) const {
  const auto line = dump_compact(message) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const auto sent = TEMP_FAILURE_RETRY(::send(descriptor(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

bool Channel::fill() { return socket_.read_some(received_) > 0; }

std::optional<std::string> Channel::take_line() {
  const auto end = received_.find('\n', searched_);
  searched_ = end == std::string::npos ? received_.size() : 0;
  if (end == std::string::npos) return std::nullopt;
  auto line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

std::optional<std::string> Channel::receive() {
  do {
    if (auto line = take_line()) return line;
  } while (fill());
  return std::nullopt;
}

}  // namespace clgauge
