#pragma once

#include <csignal>

namespace clgauge {

/// While it lives, SIGINT and SIGTERM are only noted, so that finished work can be saved.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  struct sigaction outer_interrupt_ {};
  struct sigaction outer_terminate_ {};
};

bool interrupt_requested();
void throw_if_interrupted();

}  // namespace clgauge
