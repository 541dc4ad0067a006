#include "clgauge/trace/host/shared_folder.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <csignal>

#include "clgauge/core/error.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

using layer::Ring;

template <std::size_t Index = 0>
layer::Record blank_record(std::size_t kind) {
  if constexpr (Index == std::variant_size_v<layer::Record>) {
    throw Error("unknown record");
  } else {
    return kind == Index ? layer::Record(std::in_place_index<Index>) : blank_record<Index + 1>(kind);
  }
}

/// The ring lies in the program's memory, so a wild write can damage it.
void read_ring(Ring& ring, std::size_t process, Recording& recording) try {
  const auto end = ring.written.load(std::memory_order_acquire);
  std::string text;
  for (auto position = ring.read.load(); position < end;
       ring.read.store(position, std::memory_order_release)) {
    Ring::Frame frame{};
    ring.get(position, &frame, sizeof frame);
    auto record = blank_record(frame.kind);
    std::visit([&](auto& body) { ring.get(position, &body, sizeof body); }, record);
    if (end - position > Ring::capacity || frame.text_size > end - position) throw Error("damaged record");
    text.resize(frame.text_size);
    ring.get(position, text.data(), text.size());
    recording.add(process, record, text);
  }
} catch (const std::exception&) {
  ring.abandoned = true;
  ring.read = ring.written.load();
}

}  // namespace

SharedFolder::SharedFolder() { std::filesystem::create_directory(path() / layer::ring_folder); }

void SharedFolder::drain(Recording& recording) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(path() / layer::ring_folder, ignored))
    writers_.try_emplace(
        entry.path(),
        Writer{nullptr, static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10))});
  for (auto next = writers_.begin(); next != writers_.end();) {
    auto& [path, writer] = *next;
    const bool has_ended = ::kill(writer.id, 0) != 0 && errno == ESRCH;
    if (auto* const ring = writer.ring ? nullptr : layer::map_shared<Ring>(path)) {
      writer.ring.reset(ring, [](Ring* mapped) {
        mapped->abandoned = true;
        ::munmap(mapped, sizeof(Ring));
      });
      writer.process = recording.processes.size();
      recording.processes.push_back({.id = writer.id});
    }
    if (writer.ring) read_ring(*writer.ring, writer.process, recording);
    if (has_ended) {
      incomplete_ += !writer.ring || writer.ring->abandoned ? 1 : 0;
      std::filesystem::remove(path, ignored);
    }
    next = has_ended ? writers_.erase(next) : std::next(next);
  }
}

std::vector<std::string> SharedFolder::warnings() const {
  std::vector<std::string> found;
  if (incomplete_ > 0) {
    found.push_back(fmt::format("the record of {} is incomplete. Check that {} has room, or set TMPDIR.",
                                format_count(incomplete_, "process", "processes"),
                                path().parent_path().string()));
  }
  const auto running = std::ranges::count_if(writers_, [](const auto& entry) {
    return !entry.second.ring || !entry.second.ring->process_is_exiting;
  });
  if (running > 0) {
    found.push_back(
        fmt::format("the program left {} running, whose later work is missing. Have it wait for them.",
                    format_count(running, "process", "processes")));
  }
  return found;
}

}  // namespace clgauge
