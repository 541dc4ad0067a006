#include "clgauge/simulate/device_facts.hpp"

#include <nlohmann/json.hpp>

#include "clgauge/formats/explanation_file.hpp"
#include "clgauge/measure/failure_status.hpp"
#include "clgauge/measure/measure.hpp"
#include "clgauge/measure/spec_arguments.hpp"
#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/opencl/device_selection.hpp"
#include "clgauge/simulate/occupancy.hpp"
#include "clgauge/tune/protocol.hpp"
#include "clgauge/worker/parent.hpp"

namespace clgauge {
namespace {

constexpr std::string_view inspecting_role = "inspect";

void inspect_on_device(Channel& parent, const Json& request) {
  // A build from NVIDIA's cache has an empty log, and so no count of registers.
  ::setenv("CUDA_CACHE_DISABLE", "1", 1);
  const Session session(request.at("device").get<std::string>());
  parent.send({{"device", session.info()}});
  if (is_emulator(session.info())) return;

  const auto candidate = request.at("candidate").get<Candidate>();
  WorkloadRunner runner(session, Workload::deserialise(request.at("workload")));
  try {
    const auto plan = runner.plan(candidate);
    std::size_t largest_group = 0;
    for (const auto& launch : plan.launches)
      largest_group = std::max(largest_group, launch.grid.local.total());
    parent.send({{"measurement", measure(session, runner.trial(candidate))},
                 {"resources", plan.resources()},
                 {"group_size", largest_group},
                 {"float_bytes", float_bytes_of(plan.arguments)}});
  } catch (const Error& error) {
    parent.send({{"measurement", failed_measurement(error)}});
  }
}

std::optional<double> share_of_roof(const Measurement& measurement, const Work& work, std::size_t float_bytes,
                                    const Roofs& roofs) {
  Repetition row{.measurement = measurement};
  place_under_roofs(row, work, float_bytes, roofs);
  const auto share = row.counters.find("roof_share");
  return share != row.counters.end() ? std::optional(share->second) : std::nullopt;
}

}  // namespace

void serve_device_facts() {
  serve_as_worker(inspecting_role, [](Channel& parent) {
    if (const auto line = parent.receive()) inspect_on_device(parent, Json::parse(*line));
  });
}

std::optional<DeviceFacts> facts_on_device(const Workload& workload, const Candidate& candidate,
                                           const GpuModel& model, const std::string& device,
                                           Deadlines deadlines) {
  Worker worker(inspecting_role, deadlines, true);
  worker.send({{"workload", workload.serialise()}, {"candidate", candidate}, {"device", device}});
  const auto opened = worker.wait();
  if (opened.loss) throw NoDeviceError("the device cannot be opened: " + opened.loss->message);
  const auto info = opened.message->at("device").get<DeviceInfo>();
  if (is_emulator(info)) return std::nullopt;

  const auto event = worker.wait();
  DeviceFacts facts{info.name,
                    event.loss ? *event.loss : event.message->at("measurement").get<Measurement>()};
  if (!facts.measurement.ok()) return facts;
  const auto& answer = *event.message;
  answer.at("resources").get_to(facts.resources);
  if (facts.resources.registers) {
    const std::size_t group_size = answer.at("group_size");
    facts.occupancy =
        resident_groups(group_size, facts.resources.local_bytes, model.l1_bytes, *facts.resources.registers) *
        warps_in(group_size) / warps_per_unit;
  }
  if (compare_devices(model.roofs.device, identity_of(info)).is_same_name())
    facts.roof_share = share_of_roof(facts.measurement, workload.work(candidate.parameters),
                                     answer.at("float_bytes"), model.roofs);
  return facts;
}

}  // namespace clgauge
