#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/spec/baseline.hpp"
#include "clgauge/spec/job.hpp"
#include "clgauge/spec/traced_time.hpp"
#include "clgauge/spec/variables.hpp"

namespace clgauge {

/// A checked spec, with its expressions parsed.
struct Spec {
  /// What it was made from.
  std::filesystem::path file;
  std::string text;
  std::vector<std::string> assignments;
  DeviceNames device;

  std::string name;
  Variables variables;
  std::string parameters_place;
  std::vector<Formula> constraints;
  JobSpec candidate;
  std::optional<JobSpec> reference;
  std::optional<BaselineSpec> baseline;
  std::optional<TracedTime> traced;
  /// Its `args`, or its `buffers`.
  std::vector<ArgumentSpec> arguments;
  std::vector<DataFile> data_files;
  std::vector<TypeName> type_names;
  std::optional<Formula> rtol, atol, bytes, flops;

  /// For each set of layouts that the reference's types were seen to have, the parameters that decide it.
  mutable std::map<std::string, std::set<std::string>> parameters_behind_types;
};

/// Reads no file, and so leaves the sources empty.
Spec parse_spec(const std::string& text, const std::filesystem::path& file,
                const std::vector<std::string>& assignments, DeviceNames device);

/// Reads the sources, and checks that the data files exist.
void load_files(Spec& spec);

Compilation compilation_of(const SourceSpec& source, const Settings& parameters);

}  // namespace clgauge
