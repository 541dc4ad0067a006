#include "clgauge/trace/layer/snapshot.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/trace/layer/content_store.hpp"
#include "clgauge/trace/layer/contents.hpp"
#include "clgauge/trace/layer/events.hpp"
#include "clgauge/trace/layer/likeness.hpp"
#include "clgauge/trace/layer/waiting.hpp"

namespace clgauge::layer {
namespace {

/// A launch that changes no memory cannot be verified, so up to this many are tried.
constexpr int most_idle_snapshots = 4;

void write_content(const Queue& queue, const CapturedArgument& argument, Key content) {
  const Descriptor file(::open(ContentStore::file_of(content).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  read_content(queue, argument, [&](std::string_view piece) {
    if (!file || !file.write_all(piece)) throw Error("its data cannot be saved: " + last_system_error());
  });
}

}  // namespace

bool claim_capture(LaunchSite& site) {
  if (!site.awaits_capture || site.launches_to_skip-- > 0) return false;
  site.launches_to_skip = 0;
  if (site.lacks_room) {
    // Each try may read all its memory, so they grow rarer.
    const auto time = site.own_sampling.total_ns();
    if (time <= 2 * site.time_of_last_try) return false;
    site.time_of_last_try = time;
    if (!per_process<ContentStore>().could_free(site, site.bytes_wanted)) return false;
  }
  return site.awaits_capture.exchange(false);
}

void Snapshot::save_before(std::span<const cl_event> wait_list) try {
  if (!may_wait()) {
    site_.awaits_capture = true;
    throw Error(
        "it was only launched from a callback or while a user event was open, where waiting could hang");
  }
  if (site_.idle_snapshots > 0) {
    per_process<ContentStore>().release(site_);
    send(NoteRecord{site_.launch, NoteRecord::Topic::evicted});
  }
  // Another process may have been first.
  owns_folder_ = std::filesystem::create_directory(snapshot_folder_of(site_.launch));
  if (!owns_folder_) return;
  arguments_ = describe_arguments(kernel_, queue_);
  wait_for_device(queue_, wait_list);
  collect_finished();  // The times decide who gets the room.
  save_memory(&ArgumentRecord::before);
} catch (const std::exception& error) {
  give_up(error.what());
}

void Snapshot::save_after(bool was_launched) try {
  if (!was_launched) {
    discard();
    site_.awaits_capture = true;
  }
  if (!owns_folder_) return;
  wait_for_device(queue_);
  collect_finished();
  save_memory(&ArgumentRecord::after);
  write_file(snapshot_folder_of(site_.launch) / "source.cl", kernel_.program->compilation.text);
  for (cl_uint i = 0; i < arguments_.size(); ++i) {
    auto& record = arguments_[i].record;
    record.launch = site_.launch;
    record.likeness = likeness_of(kernel_, i, rule_kind_of(record.kind));
    send(record, arguments_[i].name + '\0' + arguments_[i].value);
  }
  send(NoteRecord{site_.launch, NoteRecord::Topic::captured}, kernel_.program->compilation.options);
  per_process<ContentStore>().complete(site_);
  const auto is_unchanged = [](const auto& one) { return one.record.before.key == one.record.after.key; };
  if (std::ranges::all_of(arguments_, is_unchanged) && ++site_.idle_snapshots < most_idle_snapshots)
    site_.awaits_capture = true;
} catch (const std::exception& error) {
  give_up(error.what());
}

void Snapshot::save_memory(Content ArgumentRecord::*moment) {
  for (auto& argument : arguments_) {
    if (!has_content(argument)) continue;
    auto& content = argument.record.*moment = identify_content(queue_, argument);
    content.process = ::getpid();
    if (content.is_uniform) continue;
    const auto bytes = static_cast<std::int64_t>(argument.record.bytes);
    const auto room = per_process<ContentStore>().reserve(site_, content.key, bytes);
    if (room == ContentStore::Room::is_saved) continue;
    lacks_room_ = room == ContentStore::Room::is_lacking;
    new_bytes_ += bytes;
    if (lacks_room_) {
      const auto left = layer_options().capture_budget->load() + new_bytes_ - bytes;
      throw Error("its buffers take " + format_bytes(new_bytes_) + " or more before and after, and " +
                  format_bytes(left) + " was left. Raise --capture-limit, or use trace --kernel");
    }
    write_content(queue_, argument, content.key);
  }
}

void Snapshot::discard() {
  if (std::exchange(owns_folder_, false)) per_process<ContentStore>().release(site_);
}

void Snapshot::give_up(const std::string& reason) {
  discard();
  send(NoteRecord{site_.launch, NoteRecord::Topic::not_captured}, reason);
  if (lacks_room_) site_.wait_for_room(new_bytes_);
}

}  // namespace clgauge::layer
