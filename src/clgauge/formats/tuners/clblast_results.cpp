#include "clgauge/formats/tuners/clblast_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/results/json.hpp"
#include "clgauge/source/tunable_macros.hpp"

namespace clgauge {
namespace {

using NameTable = std::map<std::string, std::string>;

std::string looked_up(const NameTable& table, const std::string& name, const std::string& otherwise) {
  const auto found = table.find(name);
  return found == table.end() ? otherwise : found->second;
}

/// Empty for another kernel. The numbers are those of CLBlast's wider searches.
std::string clblast_family_of(const Tuning& tuning) {
  if (tuning.kernel == "Xgemm") {
    const auto* const variant = find_setting(tuning.best->parameters, "GEMMK");
    return variant != nullptr && number_in(*variant) == 1 ? "xgemm_12" : "xgemm_2";
  }
  if (tuning.kernel.starts_with("XgemmDirect")) return "xgemm_direct_2";
  return looked_up({{"Xgemv", "xgemv"},
                    {"XgemvFast", "xgemv_fast"},
                    {"XgemvFastRot", "xgemv_fast_rot"},
                    {"CopyMatrixFast", "copy"},
                    {"CopyPadMatrix", "pad"},
                    {"CopyMatrix", "pad"},
                    {"TransposeMatrixFast", "transpose"},
                    {"TransposePadMatrix", "padtranspose"},
                    {"TransposeMatrix", "padtranspose"}},
                   tuning.kernel, "");
}

Setting clblast_precision_of(const Tuning& tuning) {
  for (const auto& settings : {tuning.sizes, tuning.best->parameters,
                               constant_macros({"", tuning.spec ? tuning.spec->options : ""})}) {
    if (const auto* const precision = find_setting(settings, "PRECISION")) return *precision;
  }
  throw InputError(tuning.name +
                   ": its precision is not known. Give its spec a parameter PRECISION, and tune it again.");
}

Settings clblast_parameters(const TuningTrial& trial, const Setting& precision) {
  auto parameters = trial.parameters;
  if (find_setting(parameters, "PRECISION") == nullptr) parameters.emplace_back("PRECISION", precision);
  std::ranges::sort(parameters);
  return parameters;
}

double milliseconds_of(const TuningTrial& trial) { return trial.measurement.median.count() / 1e6; }

void add_clblast_arguments(Json& json, const Settings& sizes) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> sources{
      {"arg_m", {"kSizeM", "m", "dest_one", "ld"}},
      {"arg_n", {"kSizeN", "n", "dest_two", "ld"}},
      {"arg_k", {"kSizeK", "k"}},
      {"arg_alpha", {"arg_alpha"}},
      {"arg_beta", {"arg_beta"}}};
  for (const auto& [key, names] : sources) {
    const auto name = std::ranges::find_if(names, [&](const auto& one) { return find_setting(sizes, one); });
    if (name == names.end()) continue;
    const auto& size = *find_setting(sizes, *name);
    json[key] = key == *name ? fmt::format("{:.2f}", number_in(size).value_or(0)) : to_string(size);
  }
}

/// CLBlast finds a device in its database by these names.
void add_clblast_device(Json& json, const DeviceInfo& device, const ClblastPlatform& platform) {
  const auto type = looked_up({{"gpu", "GPU"}, {"cpu", "CPU"}, {"accelerator", "accelerator"}},
                              to_string(device.type), "default");
  const bool is_amd = device.has_extension("cl_amd_device_attribute_query");
  auto name = is_amd ? device.board_name : device.name;
  if (constexpr std::string_view pocl = "pthread-"; name.starts_with(pocl)) name.erase(0, pocl.size());
  json["clblast_device_type"] = type;
  json["clblast_device_vendor"] = looked_up({{"NVIDIA Corporation", "NVIDIA"},
                                             {"Advanced Micro Devices, Inc.", "AMD"},
                                             {"Intel(R) Corporation", "Intel"},
                                             {"GenuineIntel", "Intel"}},
                                            device.vendor, device.vendor);
  json["clblast_device_architecture"] =
      is_amd ? looked_up({{"gfx803", "Fiji"}, {"gfx900", "Vega"}}, device.name, device.name)
             : platform.compute_capability;
  json["clblast_device_name"] = name;
  json["device"] = device.name;
  json["platform_vendor"] = platform.vendor;
  json["platform_version"] = platform.version;
  json["device_vendor"] = device.vendor;
  json["device_type"] = type;
  json["device_core_clock"] = std::to_string(device.clock_mhz);
  json["device_compute_units"] = std::to_string(device.compute_units);
  json["device_extra_info"] = is_amd ? device.board_name : platform.compute_capability;
}

}  // namespace

bool is_clblast_tuning(const Tuning& tuning) {
  return tuning.best && !tuning.best->parameters.empty() && !clblast_family_of(tuning).empty();
}

std::string clblast_file_name(const Tuning& tuning) {
  return fmt::format("clblast_{}_{}.json", clblast_family_of(tuning),
                     to_string(clblast_precision_of(tuning)));
}

std::string tuning_as_clblast(const Tuning& tuning, const ClblastPlatform& platform) {
  const auto precision = clblast_precision_of(tuning);
  Json json{{"kernel_family", clblast_family_of(tuning)},
            {"precision", to_string(precision)},
            {"best_kernel", tuning.kernel},
            {"best_time", fmt::format("{:.6f}", milliseconds_of(*tuning.best))},
            {"best_parameters", to_string(clblast_parameters(*tuning.best, precision))}};
  add_clblast_arguments(json, tuning.sizes);
  add_clblast_device(json, tuning.device, platform);
  // CLBlast takes the least time among these, which must not be a lucky one from the brief search.
  for (const auto& trial : tuning.leaders.empty() ? std::vector{*tuning.best} : tuning.leaders) {
    json["results"].push_back({{"kernel", tuning.kernel},
                               {"time", milliseconds_of(trial)},
                               {"parameters", settings_to_json(clblast_parameters(trial, precision))}});
  }
  return dump_readable(json);
}

}  // namespace clgauge
