#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "clgauge/device/device_identity.hpp"
#include "clgauge/results/trace_summary.hpp"
#include "clgauge/trace/host/clock_tally.hpp"
#include "clgauge/trace/host/tallies.hpp"

namespace clgauge {

/// All that the layer has reported. It grows with the kernels and builds, not with the commands.
class Recording {
 public:
  using Key = layer::Key;
  static constexpr std::size_t max_spans = 250'000;

  struct Writer {
    int id = 0;
    std::string name{};
    /// For each device, what turns its stamps into host time.
    std::map<Key, std::int64_t> clock_offsets{};
  };

  struct Device {
    std::string name;
    bool shares_host_memory = false;
    DeviceIdentity identity{};
    bool is_timed = true;
    BusyTally time{};
    ClockTally clock{};
  };

  /// A kernel at one local size, or a kind of transfer.
  struct Row {
    Key device = 0;
    bool is_kernel = false;
    std::string name;
    Key program = 0;
    /// As it ran. Nothing for a kernel's shapes past the limit.
    std::optional<Extent> local;
    bool is_tuned = false;
    layer::HostMemory host_memory = layer::HostMemory::none;

    auto operator<=>(const Row&) const = default;
  };

  struct Operation {
    /// Empty if the calls differ in it.
    Extent global;
    std::uint64_t calls = 0;
    std::uint64_t skipped_calls = 0;
    std::uint64_t timed_calls = 0;
    std::uint64_t timed_time = 0;
    std::uint64_t timed_bytes = 0;
    /// With the skipped calls that the timed ones stand for.
    DurationTally durations{};
  };

  struct Site {
    layer::SiteRecord record;
    const Row* row = nullptr;
    Operation* operation = nullptr;
    std::uint64_t calls = 0;
    std::uint64_t time = 0;
    DurationTally durations{};
  };

  struct Builds {
    std::string options;
    bool from_source = false;
    std::uint64_t failures = 0;
    DurationTally durations{};
  };

  struct Argument {
    layer::ArgumentRecord record;
    std::string name;
    std::string value;
  };

  /// A kernel at one of the program's shapes, over all devices.
  struct KernelLaunch {
    std::string kernel;
    /// Of one of `devices`.
    DeviceIdentity identity;
    std::set<Key> devices;
    layer::Shape shape;
    std::uint64_t calls = 0;
    std::uint64_t time = 0;
    /// Of the calls that were not tuned.
    Nanoseconds own_median{};
    std::uint64_t tuned_calls = 0;
    Extent tuned_local;
    /// A tuning asked for another build of its kernel.
    bool was_rebuilt = false;
    /// For what its arguments held before a call, all that they held after one.
    std::map<Key, std::set<Key>> digests;
    std::map<layer::NoteRecord::Topic, std::string> notes;
    std::vector<Argument> arguments;

    std::optional<std::string> note(layer::NoteRecord::Topic topic) const;
  };

  using Launches = std::vector<std::pair<Key, KernelLaunch>>;

  /// A command, or with no site a build, in host time.
  struct Span {
    const Site* site;
    std::size_t process;
    std::uint64_t queue;
    std::int64_t start;
    std::int64_t end;
    std::uint64_t bytes;
  };

  explicit Recording(bool keeps_spans) : keeps_spans_(keeps_spans) {}

  void add(std::size_t process, const layer::Record& record, const std::string& text);
  /// Call it once all records are in. The counts stay.
  void drop_times_of_wrong_clocks();
  /// For each kernel's row, what its launches would take at the lower quartile of each of its sizes. Other
  /// work on the machine only ever adds time, and hardly moves that.
  std::map<const Operation*, Nanoseconds> steady_times() const;
  /// Those that ran, the most device time first.
  Launches launches() const;

  const std::int64_t start = layer::host_time();
  std::vector<Writer> processes;
  std::map<Key, Device> devices;
  std::map<Row, Operation> operations;
  std::map<Key, Builds> builds;
  std::vector<Span> spans;
  std::uint64_t dropped_spans = 0;

 private:
  void take(std::size_t process, const layer::EnqueueRecord& record, const std::string& text);
  void take(std::size_t process, const layer::TimingRecord& record, const std::string& text);
  void take(std::size_t process, const layer::ProcessRecord& record, const std::string& text);
  void take(std::size_t process, const layer::DeviceRecord& record, const std::string& text);
  void take(std::size_t process, const layer::BuildRecord& record, const std::string& text);
  void take(std::size_t process, const layer::SiteRecord& record, const std::string& text);
  void take(std::size_t process, const layer::NoteRecord& record, const std::string& text);
  void take(std::size_t process, const layer::ArgumentRecord& record, const std::string& text);
  void take(std::size_t process, const layer::DigestRecord& record, const std::string& text);
  void keep(const Span& span);

  bool keeps_spans_;
  std::unordered_map<Key, Site> sites_;
  /// Only their notes, arguments and digests.
  std::map<Key, KernelLaunch> launches_;
};

/// Null if it is not there.
const Recording::KernelLaunch* find_launch(const Recording::Launches& launches, layer::Key key);

/// Fills in what the recording alone can tell, hints included.
TraceSummary summarise_recording(const Recording& recording);

}  // namespace clgauge
