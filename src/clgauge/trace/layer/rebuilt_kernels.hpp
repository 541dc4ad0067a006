#pragma once

#include "clgauge/trace/layer/launch_sites.hpp"

namespace clgauge::layer {

/// The program's kernel with other macros, set up for one launch with the program's arguments. It is built
/// at its first use, and kept until the program releases the context. Each has one user at a time.
class RebuiltKernel {
 public:
  /// It has no handle if the arguments are not like those of the tuning, or the build failed. The command is
  /// told why.
  RebuiltKernel(LaunchSite& site, const KernelObject& kernel, const Queue& queue);
  RebuiltKernel(const RebuiltKernel&) = delete;
  RebuiltKernel& operator=(const RebuiltKernel&) = delete;
  ~RebuiltKernel();

  cl_kernel handle() const { return is_ready_ ? handle_ : nullptr; }

  struct Build;

 private:
  std::shared_ptr<Build> build_;
  cl_kernel handle_ = nullptr;
  bool is_ready_ = false;
};

/// Of the program that a change builds.
Key rebuilt_program_key(const KernelObject& kernel, const PlannedChange& change);

}  // namespace clgauge::layer
