#include "clgauge/os/interrupt.hpp"

#include <atomic>

#include "clgauge/core/error.hpp"

namespace clgauge {
namespace {

std::atomic<bool> interrupt_noted{false};

}  // namespace

InterruptScope::InterruptScope() {
  struct sigaction note {};
  note.sa_handler = [](int) { interrupt_noted = true; };
  note.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &note, &outer_interrupt_);
  ::sigaction(SIGTERM, &note, &outer_terminate_);
}

InterruptScope::~InterruptScope() {
  ::sigaction(SIGINT, &outer_interrupt_, nullptr);
  ::sigaction(SIGTERM, &outer_terminate_, nullptr);
  interrupt_noted = false;
}

bool interrupt_requested() { return interrupt_noted; }

void throw_if_interrupted() {
  if (interrupt_noted) throw Interrupted();
}

}  // namespace clgauge
