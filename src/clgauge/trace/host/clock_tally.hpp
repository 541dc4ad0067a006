#pragma once

#include <map>
#include <string>
#include <utility>

#include "clgauge/trace/wire/records.hpp"

namespace clgauge {

/// Holds one device's event times against the host's clock, by the rules that measuring uses.
class ClockTally {
 public:
  /// False if this command's stamps cannot be right.
  bool accepts(std::size_t process, const layer::TimingRecord& record, bool is_kernel);
  /// The clock runs at a wrong rate, so even the stamps that were accepted are wrong.
  bool is_off() const { return disagreements_ > agreements_; }
  /// Why times were refused, or empty.
  const std::string& fault() const { return is_off() ? wrong_rate_ : bad_stamp_; }

 private:
  /// By process and queue: the command from which the next stretch of time is compared.
  std::map<std::pair<std::size_t, std::uint64_t>, layer::TimingRecord> stretch_starts_;
  /// Stretches are counted, since a sound clock may pause or wrap once in a long run.
  std::uint64_t agreements_ = 0;
  std::uint64_t disagreements_ = 0;
  bool has_moved_ = false;
  std::string bad_stamp_;
  std::string wrong_rate_;
};

}  // namespace clgauge
