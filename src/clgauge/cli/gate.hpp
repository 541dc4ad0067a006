#pragma once

#include <string>
#include <vector>

#include "clgauge/results/comparison.hpp"

namespace CLI {
class App;
}

namespace clgauge {

/// The flags that `compare` and `ab` share, and what they make of a comparison.
class Gate {
 public:
  /// `what` says what BASE and NEW may be.
  Gate(CLI::App& app, const std::string& what);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  const std::string& base() const { return base_; }
  const std::string& next() const { return next_; }
  const std::vector<std::string>& outs() const { return outs_; }

  /// Throws InputError for whatever is wrong with the flags, so that no measuring is wasted.
  Criteria validate(const std::string& history = {}) const;
  bool fails_on(Verdict verdict) const;
  /// On outputs that differ, or that are not verified.
  bool fails_on_outputs() const;
  /// Prints and writes it, and returns the exit status.
  int publish(Comparison& comparison) const;

 private:
  std::string base_;
  std::string next_;
  Criteria criteria_;
  std::string config_;
  std::string direction_;
  std::string format_ = "table";
  std::vector<std::string> fail_on_;
  std::vector<std::string> outs_;
};

}  // namespace clgauge
