#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "clgauge/core/element_type.hpp"
#include "clgauge/core/extent.hpp"

// What the layer, inside the traced program, and the command tell each other. Both come from one build, so
// these structs travel as their bytes. A record may be followed by a text.

namespace clgauge::layer {

/// Names the folder through which they talk. It holds a ring for each process, and the files below.
inline constexpr const char* shared_folder_variable = "CLGAUGE_TRACE";
inline constexpr const char* ring_folder = "rings";
/// What OPENCL_LAYERS was set to.
inline constexpr const char* layer_list_file = "layers";
/// When preloading: the layer, for the preloaded library to open.
inline constexpr const char* layer_link = "layer.so";
/// A TimingChoice.
inline constexpr const char* timing_file = "timing";
/// With --apply: see plan.hpp.
inline constexpr const char* plan_file = "plan";
/// If it exists, some of the planned launches send a DigestRecord.
inline constexpr const char* digest_file = "digests";
/// With --capture: the bytes that may still be saved, and the kernels' names or the launches' keys asked for.
inline constexpr const char* budget_file = "budget";
inline constexpr const char* wanted_file = "wanted";
/// It has a folder for each launch's source, and a file for each content.
inline constexpr const char* snapshot_folder = "snapshots";

/// FNV-1a, since keys are kept in files.
using Key = std::uint64_t;
constexpr Key key_of(std::string_view bytes, Key key = 0xCBF29CE484222325) {
  for (const char byte : bytes) key = (key ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return (key ^ bytes.size()) * 0x100000001B3;
}
template <class Plain>
Key key_with(Key key, const Plain& value) {
  return key_of({reinterpret_cast<const char*>(&value), sizeof value}, key);
}

/// In nanoseconds, on a clock that all processes share.
inline std::int64_t host_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

enum class Timing { all, sampled, none };

struct TimingChoice {
  Timing on_cpus = Timing::all;
  Timing elsewhere = Timing::all;
};

/// The offset is empty where it is zero, and the local size where the driver chooses.
struct Shape {
  Extent global{};
  Extent offset{};
  Extent local{};
};

/// What a buffer or an image held.
struct Content {
  Key key = 0;
  /// The one that saved it.
  int process = 0;
  /// Every lane is `value`, and there is no file.
  bool is_uniform = false;
  double value = 0;
};

inline std::string content_file_name(Key content, int process) {
  return std::to_string(content) + '-' + std::to_string(process);
}

/// Text: its name.
struct ProcessRecord {};

/// Text: its identity.
struct DeviceRecord {
  Key device = 0;
  bool shares_host_memory = false;
  bool is_timed = true;
};

/// Text: the options.
struct BuildRecord {
  Key program = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  bool from_source = false;
  bool failed = false;
};

enum class HostMemory { none, pageable, pinned };

/// Empty for none.
constexpr const char* name_of(HostMemory memory) {
  return std::array{"", "pageable", "pinned"}.at(static_cast<std::size_t>(memory));
}

/// A site is a kernel at one shape, or a kind of transfer, on one device. Text: its name.
struct SiteRecord {
  Key site = 0;
  Key device = 0;
  bool is_kernel = false;
  HostMemory host_memory = HostMemory::none;
  Key program = 0;
  /// Of the source, the options, the kernel and the shape: the same in every run, on every device.
  Key launch = 0;
  /// As the program gave it. Empty for the site that gathers a kernel's shapes past the limit.
  Shape shape{};
  bool is_tuned = false;
  bool is_rebuilt = false;
  Extent tuned_global{};
  Extent tuned_local{};
};

/// Sent at once, so that counts are exact whatever becomes of the command.
struct EnqueueRecord {
  Key site = 0;
  /// Sampling passed it over.
  bool is_skipped = false;
};

struct TimingRecord {
  Key site = 0;
  std::uint64_t queue = 0;
  std::uint64_t bytes = 0;
  std::int64_t host_enqueued = 0;
  /// Itself, and the launches that were skipped before it.
  std::uint64_t weight = 1;
  /// When the layer found that it had ended.
  std::int64_t host_seen = 0;
  /// On the device's clock.
  std::uint64_t queued = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// Text: the reason. For `captured` it is the build options, for `refused` the driver's code, and for
/// `other_argument` that argument's index.
struct NoteRecord {
  enum class Topic { keeps_local_size, refused, other_argument, not_captured, captured, evicted };

  Key launch = 0;
  Topic topic = Topic::captured;
};

/// One for each argument, in order, before the note `captured`. Text: the name, a NUL, and a value's bytes.
struct ArgumentRecord {
  enum class Kind { value, local_memory, buffer, alias, null, image, sampler };

  Key launch = 0;
  Kind kind = Kind::value;
  /// False for a struct, and for a typedef that the driver decides, which is then taken as bytes.
  bool has_type = false;
  ElementType type{ScalarType::u8};
  std::uint64_t bytes = 0;
  /// An alias starts `offset` bytes into the argument `owner`.
  std::size_t owner = 0;
  std::uint64_t offset = 0;
  /// Of an image array, the last size counts the layers.
  Extent image{};
  bool is_array = false;
  /// Positions in channel_orders and channel_types.
  std::size_t channel_order = 0;
  std::size_t channel_type = 0;
  Content before{};
  Content after{};
  /// See likeness_of().
  Key likeness = 0;
  bool normalized = false;
  bool linear = false;
  /// Counted from CL_ADDRESS_NONE.
  unsigned addressing = 0;
};

/// Of all that a launch's arguments held.
struct DigestRecord {
  Key launch = 0;
  Key before = 0;
  Key after = 0;
};

using Record = std::variant<EnqueueRecord, TimingRecord, ProcessRecord, DeviceRecord, BuildRecord, SiteRecord,
                            NoteRecord, ArgumentRecord, DigestRecord>;

}  // namespace clgauge::layer
