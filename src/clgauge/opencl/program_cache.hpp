#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "clgauge/opencl/session.hpp"
#include "clgauge/opencl/signature.hpp"
#include "clgauge/source/includes.hpp"

namespace clgauge {

/// A kernel, with what was asked of it before any argument was set.
struct CompiledKernel {
  cl::Kernel handle;
  Signature signature;
  std::size_t max_group_size = 0;
  std::size_t preferred_multiple = 0;
  std::array<std::size_t, 3> required_group_size{};
  cl_ulong local_memory_bytes = 0;
  bool may_be_non_uniform = false;
};

class Kernel;
const CompiledKernel& compiled(const Kernel& kernel);

std::vector<std::string> kernel_names(const cl::Program& program);

/// Whether a program with these build options may have work-groups of unequal sizes, if its device can.
bool allows_non_uniform_groups(const std::string& options);

class ProgramCache {
 public:
  ProgramCache(cl::Context context, cl::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  cl::Program program(const Compilation& compilation, const std::filesystem::path& file);
  /// From now on, `program` is what that compilation gives.
  void substitute(const Compilation& compilation, cl::Program program) {
    programs_[compilation] = std::move(program);
  }
  /// `origin` names the program in messages.
  std::shared_ptr<const CompiledKernel> kernel(const cl::Program& program, const std::string& name,
                                               const std::string& origin);
  /// A kernel like the caller's. It is the caller's own only if the driver no longer knows its program.
  std::shared_ptr<const CompiledKernel> adopt(const cl::Kernel& given);
  void clear();

  /// Told of each request for a program, whether or not it is built already.
  std::function<void(const Compilation&, const std::filesystem::path& file)> on_request;

 private:
  cl::Context context_;
  cl::Device device_;
  std::map<Compilation, cl::Program> programs_;
  // A kernel keeps its program alive, so the address cannot come back as another's.
  std::map<std::pair<cl_program, std::string>, std::shared_ptr<const CompiledKernel>> kernels_;
};

ProgramCache& program_cache(const Session& session);

}  // namespace clgauge
