#include "clgauge/trace/host/recording.hpp"

#include <algorithm>

#include "clgauge/trace/wire/identity_text.hpp"

namespace clgauge {

std::optional<std::string> Recording::KernelLaunch::note(layer::NoteRecord::Topic topic) const {
  const auto found = notes.find(topic);
  return found == notes.end() ? std::nullopt : std::optional(found->second);
}

void Recording::add(std::size_t process, const layer::Record& record, const std::string& text) {
  std::visit([&](const auto& body) { take(process, body, text); }, record);
}

void Recording::take(std::size_t /*process*/, const layer::EnqueueRecord& record,
                     const std::string& /*text*/) {
  auto& site = sites_.at(record.site);
  auto& operation = *site.operation;
  ++site.calls;
  operation.skipped_calls += record.is_skipped ? 1 : 0;
  auto& global = operation.global;
  const auto& launched = site.record.is_tuned ? site.record.tuned_global : site.record.shape.global;
  global = operation.calls++ == 0 || global == launched ? launched : Extent();
}

void Recording::take(std::size_t process, const layer::TimingRecord& record, const std::string& /*text*/) {
  auto& site = sites_.at(record.site);
  if (!devices.at(site.record.device).clock.accepts(process, record, site.record.is_kernel)) return;
  const auto duration = record.end - record.start;
  site.time += duration * record.weight;
  site.durations.add(duration, record.weight);
  site.operation->durations.add(duration, record.weight);
  ++site.operation->timed_calls;
  site.operation->timed_time += duration;
  site.operation->timed_bytes += record.bytes;

  // The host's time was taken before the driver's stamp, so each command gives a lower bound on the offset.
  const auto stamp = record.queued != 0 ? std::min(record.queued, record.start) : record.start;
  const auto bound = static_cast<std::int64_t>(record.host_enqueued - stamp);
  auto& offset = processes[process].clock_offsets.try_emplace(site.record.device, bound).first->second;
  offset = std::max(offset, bound);
  const auto began = static_cast<std::int64_t>(record.start + offset);
  const auto ended = static_cast<std::int64_t>(record.end + offset);
  devices.at(site.record.device).time.add(began, ended);
  keep({&site, process, record.queue, began, ended, record.bytes});
}

void Recording::take(std::size_t process, const layer::ProcessRecord& /*record*/, const std::string& text) {
  processes[process].name = text;
}

void Recording::take(std::size_t /*process*/, const layer::DeviceRecord& record, const std::string& text) {
  const auto identity = layer::identity_from_text(text);
  devices.try_emplace(record.device,
                      Device{identity.full_name(), record.shares_host_memory, identity, record.is_timed});
}

void Recording::take(std::size_t process, const layer::BuildRecord& record, const std::string& text) {
  auto& same = builds.try_emplace(record.program, Builds{text, record.from_source}).first->second;
  same.failures += record.failed ? 1 : 0;
  same.durations.add(record.end - record.start);
  keep({nullptr, process, 0, record.start, record.end, 0});
}

void Recording::take(std::size_t /*process*/, const layer::SiteRecord& record, const std::string& text) {
  Row row{record.device, record.is_kernel, text, record.program, {}, record.is_tuned, record.host_memory};
  if (!record.shape.global.empty()) row.local = record.is_tuned ? record.tuned_local : record.shape.local;
  auto& [kept_row, operation] = *operations.try_emplace(std::move(row)).first;
  sites_.try_emplace(record.site, Site{record, &kept_row, &operation});
}

void Recording::take(std::size_t /*process*/, const layer::NoteRecord& record, const std::string& text) {
  using enum layer::NoteRecord::Topic;
  auto& launch = launches_[record.launch];
  launch.notes[record.topic] = text;
  if (record.topic != evicted) return;
  launch.arguments.clear();
  launch.notes.erase(captured);
  launch.notes[not_captured] = "a hotter launch took its room. Raise --capture-limit, or use trace --kernel";
}

void Recording::take(std::size_t /*process*/, const layer::ArgumentRecord& record, const std::string& text) {
  const auto end = text.find('\0');
  launches_[record.launch].arguments.push_back({record, text.substr(0, end), text.substr(end + 1)});
}

void Recording::take(std::size_t /*process*/, const layer::DigestRecord& record,
                     const std::string& /*text*/) {
  launches_[record.launch].digests[record.before].insert(record.after);
}

void Recording::keep(const Span& span) {
  if (!keeps_spans_) return;
  if (spans.size() < max_spans) return spans.push_back(span);
  ++dropped_spans;
}

void Recording::drop_times_of_wrong_clocks() {
  const auto is_off = [&](const Site& site) { return devices.at(site.record.device).clock.is_off(); };
  std::erase_if(spans, [&](const Span& span) { return span.site != nullptr && is_off(*span.site); });
  for (auto& [key, site] : sites_) {
    if (!is_off(site)) continue;
    site.time = 0;
    site.durations = {};
    *site.operation = {.global = site.operation->global, .calls = site.operation->calls};
    devices.at(site.record.device).time = {};
  }
}

std::map<const Recording::Operation*, Nanoseconds> Recording::steady_times() const {
  std::map<const Operation*, Nanoseconds> times;
  for (const auto& [key, site] : sites_) {
    // Transfers, and the sizes past the limit, share a site however unlike they are.
    times[site.operation] += site.record.shape.global.empty()
                                 ? Nanoseconds(site.time)
                                 : Nanoseconds(site.durations.lower_quartile()) * site.calls;
  }
  return times;
}

Recording::Launches Recording::launches() const {
  auto by_key = launches_;
  for (const auto& [key, site] : sites_) {
    if (!site.record.is_kernel) continue;
    auto& launch = by_key[site.record.launch];
    launch.was_rebuilt = launch.was_rebuilt || site.record.is_rebuilt;
    if (site.calls == 0) continue;
    launch.kernel = site.row->name;
    launch.identity = devices.at(site.record.device).identity;
    launch.devices.insert(site.record.device);
    launch.shape = site.record.shape;
    launch.calls += site.calls;
    launch.time += site.time;
    if (site.record.is_tuned) {
      launch.tuned_calls += site.calls;
      launch.tuned_local = site.record.tuned_local;
    } else {
      launch.own_median = Nanoseconds(site.durations.median());
    }
  }
  std::erase_if(by_key, [](const auto& entry) { return entry.second.calls == 0; });
  Launches sorted(by_key.begin(), by_key.end());
  std::ranges::sort(sorted, std::greater(), [](const auto& entry) { return entry.second.time; });
  return sorted;
}

const Recording::KernelLaunch* find_launch(const Recording::Launches& launches, layer::Key key) {
  const auto found = std::ranges::find(launches, key, &Recording::Launches::value_type::first);
  return found == launches.end() ? nullptr : &found->second;
}

}  // namespace clgauge
