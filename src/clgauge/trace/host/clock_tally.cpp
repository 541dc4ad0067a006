#include "clgauge/trace/host/clock_tally.hpp"

#include "clgauge/measure/clock_check.hpp"

namespace clgauge {
namespace {

constexpr std::int64_t shortest_stretch_ns = 200'000;

RunTimes by_both_clocks(const layer::TimingRecord& record) {
  using std::chrono::nanoseconds;
  RunTimes run{HostClock::time_point(nanoseconds(record.host_enqueued)),
               HostClock::time_point(nanoseconds(record.host_seen)), std::nullopt};
  if (record.start != 0)
    run.device = {.started = nanoseconds(record.start), .ended = nanoseconds(record.end)};
  return run;
}

}  // namespace

bool ClockTally::accepts(std::size_t process, const layer::TimingRecord& record, bool is_kernel) {
  // A map or an unmap may rightly take no time.
  if (!is_kernel && record.start != 0 && record.end == record.start) return true;
  if (const auto fault = find_bad_stamp(by_both_clocks(record))) {
    bad_stamp_ = *fault;
    return false;
  }
  const auto [entry, is_first] = stretch_starts_.try_emplace({process, record.queue}, record);
  if (is_first) return true;
  auto& earlier = entry->second;
  const bool is_repeat = record.start == earlier.start && record.end == earlier.end;
  has_moved_ = has_moved_ || !is_repeat;
  const auto fault = is_repeat && !has_moved_
                         ? "the driver's clock stands still"
                         : find_wrong_rate(by_both_clocks(earlier), by_both_clocks(record));
  // Commands that were in flight together bound the rate only from above, so their agreeing proves nothing.
  if (!fault && record.host_enqueued - earlier.host_seen < shortest_stretch_ns) return true;
  ++(fault ? disagreements_ : agreements_);
  if (fault) wrong_rate_ = *fault;
  earlier = record;
  return true;
}

}  // namespace clgauge
