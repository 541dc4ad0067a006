#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "clgauge/measure/infer_spec.hpp"
#include "clgauge/spec/workload.hpp"

namespace CLI {
class App;
}

namespace clgauge {

/// The specs and .cl files on a command line, with the flags that go with them.
class KernelFiles {
 public:
  explicit KernelFiles(CLI::App& app);
  KernelFiles(const KernelFiles&) = delete;
  KernelFiles& operator=(const KernelFiles&) = delete;

  bool empty() const { return files_.empty(); }
  bool wants_spec_printed() const { return emit_spec_; }
  /// Throws InputError for flags that nothing would use, and if `out` would overwrite an input.
  void validate(const std::filesystem::path& out) const;

  using OpenSession = std::function<Session()>;
  /// The session is opened only for a .cl file.
  std::vector<Workload> load(const OpenSession& open_session) const;
  std::string inferred_spec(const OpenSession& open_session) const;

 private:
  std::vector<std::string> files_;
  KernelHints hints_;
  bool emit_spec_ = false;
};

}  // namespace clgauge
