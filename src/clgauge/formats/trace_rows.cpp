#include "clgauge/formats/trace_rows.hpp"

#include <algorithm>
#include <map>

#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

void add_device_time(RecordedRun& run, const SavedTrace::Operation& operation) {
  const auto name = to_string(operation.activity) + '/' + operation.name;
  const auto known = std::ranges::find(run.benchmarks, name, &RecordedBenchmark::name);
  if (known != run.benchmarks.end()) {
    // Several sizes or programs have no one spread.
    known->values = {{.value = known->values.front().value + operation.steady_total}};
    return;
  }
  run.benchmarks.push_back(
      {name,
       {{.value = operation.steady_total, .samples = operation.calls, .sample_spread = operation.spread}}});
}

}  // namespace

RecordedRun rows_of_trace(const SavedTrace& trace) {
  RecordedRun run{.file = trace.file, .date = trace.date, .from_clgauge = true, .figures = {"real_time"}};
  std::vector<std::string> devices(trace.devices.size());
  std::ranges::transform(trace.devices, devices.begin(), &SavedTrace::Device::name);
  if (!devices.empty()) run.machine["device"] = joined(devices, " and ");

  std::map<std::string, double> totals;
  double launches = 0;
  double bytes = 0;
  double builds = 0;
  for (const auto& operation : trace.operations) {
    if (operation.activity == SavedTrace::Activity::kernel) {
      launches += operation.calls;
      totals["total/kernels"] += operation.total;
      totals["total/kernel/" + operation.name] += operation.total;
    }
    builds += operation.activity == SavedTrace::Activity::build ? operation.calls : 0;
    bytes += operation.bytes;
    if (operation.activity != SavedTrace::Activity::build) add_device_time(run, operation);
  }
  if (run.benchmarks.empty()) return run;
  // A kernel's own row misses a change in its longer launches.
  for (const auto& [name, total] : totals) run.benchmarks.push_back({name, {{total}}});
  run.benchmarks.push_back({.name = launch_count_row, .values = {{launches}}, .tally = Tally::calls});
  run.benchmarks.push_back({.name = "count/bytes", .values = {{bytes}}, .tally = Tally::bytes});
  run.benchmarks.push_back({.name = "count/builds", .values = {{builds}}, .tally = Tally::calls});
  if (trace.has_failed) {
    for (auto& row : run.benchmarks)
      row = {.name = row.name, .error = "the program ended with " + trace.ending, .failures = 1};
  }
  return run;
}

}  // namespace clgauge
