#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/settings.hpp"
#include "clgauge/core/work.hpp"
#include "clgauge/spec/plan.hpp"
#include "clgauge/spec/search_space.hpp"

namespace clgauge {

class Declarations;
struct ArgumentSpec;
struct JobSpec;
struct Spec;
struct TypeName;

/// Which of a spec's two jobs.
enum class Role { candidate, reference };

/// A baseline to compare with stays as the spec gives it. As the configuration to run, it yields to --set.
enum class BaselineUse { to_compare_with, as_default };

struct BaselinePlan {
  Configuration parameters;
  /// Empty where the baseline gives none.
  Extent local;
  /// It says that the driver chooses the local size.
  bool is_by_driver = false;
};

/// A spec at one combination of its sizes: one benchmark, or one tuning. Cheap to copy.
/// Every member throws InputError, with the place in the spec, where an expression fails.
class Workload {
 public:
  Workload(std::shared_ptr<const Spec> spec, Settings sizes);

  /// The spec's `name`, or else its kernel's.
  const std::string& spec_name() const;
  /// "saxpy/n:1021"
  std::string name() const;
  const std::filesystem::path& spec_file() const;
  /// The sources, their headers, and the data files.
  std::vector<std::filesystem::path> input_files() const;
  const Settings& sizes() const { return sizes_; }
  const Spec& spec() const { return *spec_; }
  SearchSpace space() const;
  Workload with_sizes(Settings sizes) const { return {spec_, std::move(sizes)}; }

  bool has_reference() const;
  /// Whether each output has an `expect` file.
  bool expects_every_output() const;
  /// Whether it is written with `steps`, and not as one kernel.
  bool has_steps() const;
  /// Whether every launch has a `local`.
  bool fixes_local() const;
  /// Whether an argument depends on the local size, which then cannot be left to the driver.
  bool arguments_need_local(std::size_t step = 0) const;
  bool has_baseline() const;
  /// Nothing if the spec has none, or if the constraints rule it out at these sizes.
  std::optional<BaselinePlan> baseline(BaselineUse use = BaselineUse::to_compare_with) const;
  std::optional<double> rtol() const;
  std::optional<double> atol() const;
  /// Whether the geometry or an argument depends on this parameter.
  bool launch_reads(const std::string& parameter) const;
  /// Whether every file that the compiler reads is in the pasted text.
  bool has_whole_source() const;
  /// Of parameters that can have no effect, and of includes that rule out reusing results.
  std::vector<std::string> source_warnings() const;

  const JobSpec& job(Role role) const;
  /// Its one kernel, or all of them: "scan+add".
  std::string kernel_names() const;
  JobPlan unroll(const Configuration& configuration, Role role) const;
  KernelPlan kernel(const Configuration& configuration, Role role, std::size_t step = 0) const;
  /// What that step's source declares.
  std::shared_ptr<const Declarations> declarations(const Configuration& configuration, Role role,
                                                   std::size_t step) const;
  /// Of the first launch.
  GeometryPlan geometry(const Configuration& configuration, Role role) const;
  /// The spec's `args` or `buffers`. `global` is as launched, after any padding. `local` is empty where the
  /// driver chooses.
  std::vector<ArgumentPlan> arguments(const Configuration& configuration, const Extent& global,
                                      const Extent& local) const;
  /// Those of one launch, with the buffers that have their names by then.
  std::vector<LaunchArgument> launch_arguments(const Configuration& configuration, Role role,
                                               const LaunchPlan& launch, const Extent& global,
                                               const Extent& local) const;
  DataType type_of(const ArgumentSpec& argument, const Configuration& configuration) const;
  Work work(const Configuration& configuration) const;

  /// One line of JSON with all that was read but the data files, for another process.
  std::string serialise() const;
  static Workload deserialise(const std::string& text);
  /// Changes with the sizes, sources, included files, options, geometry, arguments, tolerances and the
  /// content of data files; not with the spec's folder, comments, or the values that parameters may take.
  /// Without sizes, it leaves out the files whose names follow them.
  std::uint64_t fingerprint() const;
  /// Its two halves, at any sizes: the candidate's sources and steps, and all but the sources.
  std::uint64_t code_fingerprint() const;
  std::uint64_t work_fingerprint() const;
  bool has_files_that_follow_sizes() const;

 private:
  /// The -D parameters. A reference gets only those that decide the arguments' types.
  Settings parameters_for(const Configuration& configuration, Role role) const;
  DataType type_named(const TypeName& type, const Configuration& configuration) const;

  std::shared_ptr<const Spec> spec_;
  Settings sizes_;
};

/// One workload for each combination of sizes. `assignments` are the texts of --set, as in "n=1024".
/// `device` is the selector of the device whose limits expressions may name.
std::vector<Workload> load_workloads(const std::filesystem::path& spec_file,
                                     const std::vector<std::string>& assignments = {},
                                     const std::string& device = {});
/// The same for a spec's text. Paths in it start from the folder of `spec_file`, which need not exist.
std::vector<Workload> parse_workloads(const std::string& text, const std::filesystem::path& spec_file,
                                      const std::vector<std::string>& assignments = {},
                                      const std::string& device = {});

}  // namespace clgauge
