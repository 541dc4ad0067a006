#include "clgauge/trace/layer/process.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <thread>

#include "clgauge/os/files.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/wire/ring.hpp"

namespace clgauge::layer {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_option_file_bytes = 64U << 20U;
constexpr std::size_t max_record_text = 64U << 10U;

LayerOptions read_layer_options() {
  LayerOptions given;
  const char* const shared_folder = std::getenv(shared_folder_variable);
  if (shared_folder == nullptr) return given;
  given.shared_folder = shared_folder;
  given.preloads = std::filesystem::exists(given.shared_folder / layer_link);
  read_file(given.shared_folder / timing_file, sizeof given.timing)
      .copy(reinterpret_cast<char*>(&given.timing), sizeof given.timing);
  given.applies = std::filesystem::exists(given.shared_folder / plan_file);
  const auto plan = given.applies ? read_file(given.shared_folder / plan_file, max_option_file_bytes) : "";
  for (const auto& change : changes_in(plan)) {
    given.changes[change.geometry.launch].push_back(change);
    given.rebuilds = given.rebuilds || (change.rebuilds() && change.geometry.is_usable);
  }
  given.takes_digests = std::filesystem::exists(given.shared_folder / digest_file);
  given.capture_budget = map_shared<std::atomic<std::int64_t>>(given.shared_folder / budget_file);
  if (given.captures())
    given.wanted = split(read_file(given.shared_folder / wanted_file, max_option_file_bytes), "\n");
  return given;
}

class Outbox {
 public:
  void open() {
    std::call_once(opened_, [&] {
      auto path =
          (layer_options().shared_folder / ring_folder / (std::to_string(::getpid()) + "-XXXXXX")).string();
      const Descriptor file(::mkostemp(path.data(), O_CLOEXEC));
      // In a sparse file, a full disk would kill the program with SIGBUS.
      if (file && ::posix_fallocate(file.number(), 0, sizeof(Ring)) == 0) ring_ = map_shared<Ring>(path);
      write(ProcessRecord{}, program_invocation_short_name);
    });
  }

  void send(const Record& record, std::string_view text) {
    open();  // A forked child has not yet.
    const std::scoped_lock lock(mutex_);
    write(record, text.substr(0, max_record_text));
  }

  void announce_exit() {
    if (ring_ != nullptr) ring_->process_is_exiting = true;
  }

 private:
  void write(const Record& record, std::string_view text) {
    const Ring::Frame frame{static_cast<std::uint32_t>(record.index()),
                            static_cast<std::uint32_t>(text.size())};
    std::visit(
        [&](const auto& body) {
          if (ring_ == nullptr || !wait_for_room(sizeof frame + sizeof body + text.size())) return;
          auto position = ring_->written.load(std::memory_order_relaxed);
          ring_->put(position, &frame, sizeof frame);
          ring_->put(position, &body, sizeof body);
          ring_->put(position, text.data(), text.size());
          ring_->written.store(position, std::memory_order_release);
        },
        record);
  }

  /// The command empties the ring many times a second, so one that stays full has lost its reader.
  bool wait_for_room(std::size_t size) {
    for (auto waited = 0ms; !ring_->abandoned; waited += 1ms) {
      if (ring_->written + size <= ring_->read + Ring::capacity) return true;
      std::this_thread::sleep_for(1ms);
      if (waited > 5s) ring_->abandoned = true;
    }
    return false;
  }

  std::mutex mutex_;
  std::once_flag opened_;
  Ring* ring_ = nullptr;
};

}  // namespace

const LayerOptions& layer_options() {
  static const auto* const given = new LayerOptions(read_layer_options());
  return *given;
}

std::filesystem::path snapshot_folder_of(Key launch) {
  return layer_options().shared_folder / snapshot_folder / std::to_string(launch);
}

void send(const Record& record, std::string_view text) { per_process<Outbox>().send(record, text); }
void announce_start() { per_process<Outbox>().open(); }
void announce_exit() { per_process<Outbox>().announce_exit(); }

}  // namespace clgauge::layer
