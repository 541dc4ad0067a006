#include "clgauge/spec/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "clgauge/core/error.hpp"

namespace clgauge {
namespace {

constexpr std::int64_t spec_format_version = 1;

void check_format_version(const Field& root) {
  const auto field = root.find("format_version");
  if (!field) return;
  const auto* version = field->get_if<std::int64_t>();
  if (version == nullptr || *version < 1)
    field->fail("this is not a format version", "Write 1, or remove the key.");
  if (*version > spec_format_version) {
    field->fail(
        fmt::format("the spec has format {}, and this clgauge reads up to {}", *version, spec_format_version),
        "Use a newer clgauge.");
  }
}

std::optional<Formula> optional_formula(const Field& root, const std::string& key,
                                        const std::vector<std::string>& known) {
  const auto field = root.find(key);
  return field ? std::optional(field->formula(known)) : std::nullopt;
}

/// At any of the sizes, with the baseline's.
std::vector<std::string> values_of_parameter(const Spec& spec, const std::string& name) {
  auto sources = spec.variables.parameters;
  if (spec.baseline) std::ranges::copy(spec.baseline->parameters, std::back_inserter(sources));
  std::erase_if(sources, [&](const Variable& parameter) { return parameter.name != name; });
  std::set<std::string> values;
  for (const auto& parameter : sources) {
    for (const auto& sizes : size_combinations(spec.variables.sizes)) {
      for (const auto& value : evaluate_parameter(parameter, sizes).values) values.insert(to_string(value));
    }
  }
  return {values.begin(), values.end()};
}

void load_sources(JobSpec& job, const std::filesystem::path& folder, const ParameterValues& values) {
  for (auto& source : job.sources) {
    try {
      source.pasted = paste_includes(Source::from_file(source.file), job.options, folder, values);
    } catch (const InputError& error) {
      throw InputError(source.place + ": " + error.what());
    }
  }
}

/// A misspelt type is refused here, before any configuration is tried.
void require_type_mentioned(const Spec& spec, const TypeName& type) {
  const auto word = type.name.substr(type.name.rfind(' ') + 1);
  const auto mentions = [&](const SourceSpec& source) {
    const auto& [text, options] = source.pasted.compilation;
    return text.find(word) != std::string::npos || text.find("##") != std::string::npos ||
           options.find(word) != std::string::npos;
  };
  if (std::ranges::count(spec.variables.parameters, word, &Variable::name) == 0 &&
      std::ranges::none_of(spec.candidate.sources, mentions) &&
      !(spec.reference && std::ranges::any_of(spec.reference->sources, mentions)))
    refuse_type_name(type);
}

void require_file(const DataFile& file, const Settings& sizes) {
  const auto path = file.path_at(sizes);
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) return;
  fail_at(file.place, fmt::format("there is no file {}", path.string()),
          file.place.ends_with(".fill")
              ? R"(Give "random", "iota", a number, or a path from the spec's folder.)"
              : "Give a path from the spec's folder.");
}

}  // namespace

Spec parse_spec(const std::string& text, const std::filesystem::path& file,
                const std::vector<std::string>& assignments, DeviceNames device) {
  Spec spec;
  spec.device = std::move(device);
  const auto file_name = file.string();
  const auto document = parse_document(text, file_name);
  const Field root(document, file_name, &spec.device);
  // A newer format may have keys that we do not know, so its version is the better message.
  check_format_version(root);
  root.allow_only({"source",      "kernel", "options", "name",           "sizes",   "parameters",
                   "constraints", "global", "local",   "offset",         "pad",     "args",
                   "reference",   "rtol",   "atol",    "bytes",          "flops",   "baseline",
                   "buffers",     "steps",  "guess",   "format_version", "$schema", "traced"});
  spec.file = file;
  spec.text = text;
  spec.assignments = assignments;
  spec.variables = read_variables(root, assignments);
  spec.parameters_place = root.find("parameters").value_or(root).place();

  auto known = names_of(spec.variables.sizes);
  spec.rtol = optional_formula(root, "rtol", known);
  spec.atol = optional_formula(root, "atol", known);
  for (const auto& parameter : spec.variables.parameters) known.push_back(parameter.name);
  spec.bytes = optional_formula(root, "bytes", known);
  spec.flops = optional_formula(root, "flops", known);
  if (const auto constraints = root.find("constraints")) {
    for (const auto& constraint : constraints->items()) spec.constraints.push_back(constraint.formula(known));
  }
  SpecReading reading{file.parent_path(), names_of(spec.variables.sizes)};
  read_jobs(root, known, reading, spec);
  spec.data_files = std::move(reading.data_files);
  spec.type_names = std::move(reading.type_names);
  spec.baseline = read_baseline(root, spec);
  spec.traced = read_traced_time(root);

  const auto name = root.find("name");
  spec.name = name ? name->text() : spec.candidate.launches.front().kernel;
  if (spec.name.empty()) name->fail("the name is empty", "Remove the key to use the kernel's name.");
  return spec;
}

void load_files(Spec& spec) {
  std::map<std::string, std::vector<std::string>> known;
  const auto values_of = [&](const std::string& name) {
    if (!known.contains(name)) known[name] = values_of_parameter(spec, name);
    return known[name];
  };
  load_sources(spec.candidate, spec.file.parent_path(), values_of);
  // A reference gets the parameters that decide types.
  if (spec.reference)
    load_sources(*spec.reference, spec.file.parent_path(),
                 spec.type_names.empty() ? ParameterValues() : values_of);
  for (const auto& type : spec.type_names) require_type_mentioned(spec, type);
  for (const auto& file : spec.data_files) {
    for (const auto& sizes :
         size_combinations(file.follows_sizes() ? spec.variables.sizes : std::vector<Variable>()))
      require_file(file, sizes);
  }
}

}  // namespace clgauge
