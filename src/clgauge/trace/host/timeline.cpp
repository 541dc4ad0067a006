#include "clgauge/trace/host/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/results/json.hpp"

namespace clgauge {
namespace {

struct Track {
  std::size_t number;
  std::int64_t free_from;
};

/// The keys that all of a site's events share.
std::string site_keys(const Recording::Site* site) {
  if (site == nullptr) return R"("name":"build","cat":"build")";
  const auto& row = *site->row;
  auto keys =
      fmt::format(R"("name":{},"cat":"{}")", dump_compact(row.name), row.is_kernel ? "kernel" : "transfer");
  if (!row.local) return keys;
  const auto& shape = site->record.shape;
  Json sizes{{"global", shape.global}, {"local", *row.local}};
  if (!shape.offset.empty()) sizes["offset"] = shape.offset;
  return keys + R"(,"args":)" + dump_compact(sizes);
}

std::string track_name(const Recording& recording, const Recording::Span& span) {
  if (span.site == nullptr) return "builds";
  return fmt::format("queue {} on {}", span.queue, recording.devices.at(span.site->row->device).name);
}

}  // namespace

void append_timeline(std::string& text, const Recording& recording) {
  const char* separator = "";
  const auto name_something = [&](const char* what, int process, std::size_t track, const std::string& name) {
    text += std::exchange(separator, ",\n");
    text += dump_compact(
        {{"name", what}, {"ph", "M"}, {"pid", process}, {"tid", track}, {"args", {{"name", name}}}});
  };
  for (const auto& process : recording.processes) name_something("process_name", process.id, 0, process.name);

  auto spans = recording.spans;
  std::ranges::sort(spans, {}, &Recording::Span::start);
  std::map<const Recording::Site*, std::string> keys;
  // Viewers nest a track's events, so commands that overlap in one queue get more tracks.
  std::map<std::pair<std::size_t, std::uint64_t>, std::vector<Track>> tracks_by_queue;
  std::size_t track_count = 0;
  for (const auto& span : spans) {
    const int process = recording.processes[span.process].id;
    auto& tracks = tracks_by_queue[{span.process, span.queue}];
    auto track = std::ranges::find_if(tracks, [&](const Track& one) { return one.free_from <= span.start; });
    if (track == tracks.end()) {
      track = tracks.insert(track, {++track_count, 0});
      name_something("thread_name", process, track->number, track_name(recording, span));
    }
    track->free_from = span.end;
    auto& shared_keys = keys[span.site];
    if (shared_keys.empty()) shared_keys = site_keys(span.site);
    text += fmt::format(",\n{{{},\"ph\":\"X\",\"pid\":{},\"tid\":{},\"ts\":{:.3f},\"dur\":{:.3f}{}}}",
                        shared_keys, process, track->number,
                        static_cast<double>(span.start - recording.start) / 1e3,
                        static_cast<double>(span.end - span.start) / 1e3,
                        span.bytes > 0 ? fmt::format(R"(,"args":{{"bytes":{}}})", span.bytes) : "");
  }
}

}  // namespace clgauge
