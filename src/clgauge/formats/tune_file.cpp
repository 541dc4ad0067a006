#include "clgauge/formats/tune_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/core/version.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/formats/in_program_json.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/results/objective.hpp"
#include "clgauge/results/tuned_spec.hpp"

namespace clgauge {
namespace {

constexpr std::array standard_names{"reference", "expected_files", "first_candidate", "recording"};

/// The parser's own callback could tell, but with one it takes the square of the number of trials.
int nesting_of(std::string_view text) {
  int depth = 0;
  int deepest = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == '[' || text[i] == '{') {
      deepest = std::max(deepest, ++depth);
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
  return deepest;
}

Json optional_trial_to_json(const std::optional<TuningTrial>& trial) { return trial ? Json(*trial) : Json(); }

std::optional<TuningTrial> optional_trial(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<TuningTrial>());
}

Json tuning_to_json(const Tuning& tuning) {
  return {{"name", tuning.name},
          {"kernel", tuning.kernel},
          {"sizes", settings_to_json(tuning.sizes)},
          {"size_order", names_of(tuning.sizes)},
          {"fingerprint", tuning.fingerprint},
          {"verified_against", standard_names.at(static_cast<std::size_t>(tuning.standard))},
          {"space_size", tuning.space_size},
          {"space_size_is_estimate", tuning.space_size_is_estimate},
          {"strategy", tuning.strategy},
          {"seed", tuning.seed},
          {"objective", name_of(tuning.objective)},
          {"resumed", tuning.resumed},
          {"elapsed_s", tuning.elapsed.count()},
          {"interrupted", tuning.interrupted},
          {"warnings", tuning.warnings},
          {"baseline_is_given", tuning.baseline_is_given},
          {"no_gain", tuning.no_gain},
          {"checked_launches", tuning.checked_launches},
          {"data_sets", tuning.data_sets},
          {"bytes", tuning.work.bytes},
          {"flops", tuning.work.flops},
          {"best", optional_trial_to_json(tuning.best)},
          {"baseline", optional_trial_to_json(tuning.baseline)},
          {"heuristic", optional_trial_to_json(tuning.heuristic)},
          {"best_within_limit", optional_trial_to_json(tuning.best_within_limit)},
          {"device", tuning.device},
          {"spec", tuning.spec ? Json(*tuning.spec) : Json()},
          {"in_program", tuning.in_program ? Json(*tuning.in_program) : Json()},
          {"leaders", tuning.leaders},
          {"trials", tuning.trials}};
}

/// A header's function takes the sizes in this order, and other programs may sort an object's keys.
Settings sizes_from_json(const Json& tuning) {
  auto sizes = settings_from_json(tuning.at("sizes"));
  const auto order = tuning.value("size_order", std::vector<std::string>());
  std::ranges::stable_sort(sizes, {}, [&](const auto& size) { return std::ranges::find(order, size.first); });
  for (auto& size : sizes) size.second = as_size(size.second);
  return sizes;
}

Tuning unchecked_tuning_from_json(const Json& json) {
  const auto* const standard =
      std::ranges::find(standard_names, json.at("verified_against").get<std::string>());
  if (standard == standard_names.end()) throw InputError("verified_against has an unknown value");
  return {.name = json.at("name"),
          .kernel = json.at("kernel"),
          .sizes = sizes_from_json(json),
          .device = json.at("device"),
          .fingerprint = json.at("fingerprint"),
          .standard = static_cast<Standard>(standard - standard_names.begin()),
          .space_size = json.at("space_size"),
          .elapsed = Seconds(json.at("elapsed_s").get<double>()),
          .interrupted = json.at("interrupted"),
          .best = optional_trial(json.at("best")),
          .work = {.bytes = json.at("bytes"), .flops = json.at("flops")},
          .baseline = optional_trial(json.at("baseline")),
          .heuristic = optional_trial(json.at("heuristic")),
          .best_within_limit = optional_trial(json.at("best_within_limit")),
          .leaders = json.at("leaders"),
          .trials = json.at("trials"),
          .resumed = json.at("resumed"),
          .strategy = json.value("strategy", ""),
          .seed = json.value("seed", std::uint64_t{0}),
          .space_size_is_estimate = json.value("space_size_is_estimate", false),
          .warnings = json.value("warnings", std::vector<std::string>()),
          .baseline_is_given = json.value("baseline_is_given", false),
          .no_gain = json.value("no_gain", false),
          .checked_launches = json.value("checked_launches", std::size_t{0}),
          .data_sets = json.value("data_sets", std::size_t{0}),
          .objective = objective_named(json.value("objective", "time"))};
}

Tuning tuning_from_json(const Json& json) {
  auto tuning = unchecked_tuning_from_json(json);
  if (const auto spec = json.value("spec", Json()); !spec.is_null()) tuning.spec = spec.get<TunedSpec>();
  if (const auto tried = json.value("in_program", Json()); !tried.is_null())
    tuning.in_program = tried.get<InProgram>();
  // A damaged expression is refused here, where its place is known.
  if (tuning.spec && tuning.best)
    std::ignore = LaunchRules(with_device_limits(*tuning.spec, tuning), names_of(tuning.sizes),
                              parameter_names_of(tuning));
  return tuning;
}

}  // namespace

void to_json(Json& json, const TuningTrial& trial) {
  json = {{"parameters", settings_to_json(trial.parameters)}, {"local", trial.local}};
  if (trial.past_stated_limit) json["past_stated_limit"] = true;
  if (trial.tied) json["tied"] = true;
  if (trial.vs_best > 0) json["vs_best"] = trial.vs_best;
  if (!trial.measured_on.empty()) json["measured_on"] = trial.measured_on;
  if (!trial.code_hash.empty()) json["code_hash"] = trial.code_hash;
  if (trial.power_watts > 0) json["power_watts"] = trial.power_watts;
  if (trial.resources) json["resources"] = *trial.resources;
  json.update(Json(trial.measurement));
  if (!trial.steps.empty()) json["steps"] = trial.steps;
}

void from_json(const Json& json, TuningTrial& trial) {
  trial = {settings_from_json(json.at("parameters")),
           json.at("local").get<Extent>(),
           json.get<Measurement>(),
           json.value("past_stated_limit", false),
           json.value("tied", false),
           json.value("vs_best", 0.0),
           json.value("measured_on", ""),
           json.value("code_hash", ""),
           json.value("steps", std::vector<StepResult>()),
           json.value("power_watts", 0.0)};
  if (json.contains("resources")) trial.resources = json.at("resources").get<KernelResources>();
}

std::vector<std::string> device_labels(const std::vector<Tuning>& tunings) {
  std::vector<DeviceIdentity> devices(tunings.size());
  std::ranges::transform(tunings, devices.begin(), [](const Tuning& one) { return identity_of(one.device); });
  std::vector<DeviceIdentity> boards;
  for (const auto& device : devices) {
    const auto facts = [](const DeviceIdentity& one) {
      return std::tie(one.name, one.board_name, one.compute_units, one.memory_bytes);
    };
    if (std::ranges::find(boards, facts(device), facts) == boards.end()) boards.push_back(device);
  }
  std::vector<std::string> labels(devices.size());
  std::ranges::transform(devices, labels.begin(), [&](const auto& one) { return one.label_among(boards); });
  return labels;
}

std::vector<Tuning> read_tune_file(const std::filesystem::path& path) {
  return parse_tune_file(read_text(path, max_tune_file_bytes), path);
}

std::vector<Tuning> parse_tune_file(const std::string& text, const std::filesystem::path& path) {
  std::vector<Tuning> tunings;
  read_or_refuse(path.string(), "tune", [&](std::string& place) {
    if (nesting_of(text) > max_tune_file_nesting)
      throw InputError(fmt::format("it nests more than {} deep", max_tune_file_nesting));
    const auto json = Json::parse(text);
    if (!json.is_object() || !json.contains("tunings")) throw InputError("it has no \"tunings\"");
    require_first_version(json);
    for_each_in(json, "tunings", place,
                [&](const Json& entry) { tunings.push_back(tuning_from_json(entry)); });
  });
  return tunings;
}

void write_tune_file(const std::filesystem::path& path, const std::vector<const Tuning*>& tunings) {
  auto entries = Json::array();
  for (const auto* const tuning : tunings) entries.push_back(tuning_to_json(*tuning));
  write_file(path, dump_readable({{"format", "tune"},
                                  {"format_version", tune_format_version},
                                  {"version", version()},
                                  {"tunings", std::move(entries)}}));
}

}  // namespace clgauge
