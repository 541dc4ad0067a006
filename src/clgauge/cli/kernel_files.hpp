#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "clgauge/spec/workload.hpp"
#include "clgauge/tune/tune.hpp"

namespace CLI {
class App;
}

namespace clgauge {

class T1Input;

/// The specs, T1 files and .cl files on a command line, with the flags that go with them.
class KernelFiles {
 public:
  explicit KernelFiles(CLI::App& app);
  KernelFiles(const KernelFiles&) = delete;
  KernelFiles& operator=(const KernelFiles&) = delete;

  bool empty() const { return files_.empty(); }
  const std::vector<std::string>& names() const { return files_; }
  const std::vector<std::string>& assignments() const { return hints_.assignments; }
  std::vector<std::filesystem::path> paths() const { return {files_.begin(), files_.end()}; }
  bool wants_spec_printed() const { return emit_spec_; }
  /// Throws InputError for flags that nothing would use.
  void validate() const;

  /// Each is a file to take in place of the files, or an assignment to add or to replace.
  void change(const std::vector<std::string>& changes);

  /// A command that searches nothing measures every configuration that --set gives a .cl file.
  enum class Configurations { as_a_space, one_by_one };
  /// `device` is a selector. It is opened only for a .cl file, or for a spec that names its limits.
  std::vector<Workload> load(const std::string& device,
                             Configurations configurations = Configurations::as_a_space) const;
  std::string spec_to_print(const std::string& device) const;

  struct NamedSpace {
    std::string name;
    SearchSpace space;
    bool searches_local = false;
  };
  /// Of a T1 file too whose kernel is absent, or is not OpenCL.
  std::vector<NamedSpace> spaces(const std::string& device) const;
  /// Adds what a T1 file says of the search. Throws InputError if it is one of several files.
  void complete(TuneOptions& options, bool with_device) const;

 private:
  const std::string& text_of(const std::string& file) const;
  /// Null for another kind of file.
  std::unique_ptr<T1Input> as_t1(const std::string& file) const;
  std::vector<Workload> load_one(const std::string& file, const std::string& device,
                                 Configurations configurations) const;

  std::vector<std::string> files_;
  KernelHints hints_;
  bool emit_spec_ = false;
  /// A pipe can be read only once.
  mutable std::map<std::string, std::string> texts_;
};

}  // namespace clgauge
