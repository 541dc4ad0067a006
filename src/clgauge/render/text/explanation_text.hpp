#pragma once

#include "clgauge/results/explanation.hpp"

namespace clgauge {

// Sentences and cells that the terminal and the page share. None is made safe for either yet.

/// "8 of 4096 work-groups (0.2%)"
std::string coverage_in_words(const Coverage& coverage);
/// What else the simulator left out.
std::vector<std::string> coverage_caveats(const Coverage& coverage);
std::string kind_in_words(KernelFault::Kind kind);
/// "Bound by memory bandwidth (43 us), then latency (20 us). Move fewer bytes."
std::string bound_in_words(const Explanation& explanation);
std::string device_facts_in_words(const DeviceFacts& facts);
/// Which of the two is slower, by how much and why; then the race.
std::vector<std::string> versus_in_words(const ExplanationReport& report);

struct CountColumn {
  const char* title;
  /// Empty where the line has nothing of that kind.
  std::string (*cell)(const Counts& counts);
};
const std::vector<CountColumn>& count_columns();

// For a terminal.

std::string check_as_text(const CheckedKernel& check);
std::string explanations_as_text(const ExplanationReport& report);

}  // namespace clgauge
