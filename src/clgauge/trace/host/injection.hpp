#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "clgauge/trace/host/shared_folder.hpp"

namespace clgauge {

/// How the layer gets into a program: by OPENCL_LAYERS, and by LD_PRELOAD where the loader ignores that.
class Injection {
 public:
  /// Throws InputError if the layer's files are missing.
  Injection(const std::filesystem::path& executable, const SharedFolder& shared_folder, bool must_preload);

  const std::map<std::string, std::string>& environment() const { return environment_; }
  bool preloads() const { return environment_.contains("LD_PRELOAD"); }
  std::string why_nothing_was_seen() const;

 private:
  void append(const std::string& variable, const std::string& entry);

  std::map<std::string, std::string> environment_;
};

}  // namespace clgauge
