#include "clgauge/trace/layer/rebuilt_kernels.hpp"

#include <bit>
#include <tuple>

#include "clgauge/source/tunable_macros.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/layer/likeness.hpp"
#include "clgauge/trace/layer/waiting.hpp"

namespace clgauge::layer {

struct RebuiltKernel::Build {
  Build() = default;
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;
  ~Build() {
    for (auto* const kernel : idle_kernels) driver.clReleaseKernel(kernel);
    if (program != nullptr) driver.clReleaseProgram(program);
  }

  cl_program program = nullptr;
  cl_int code = CL_SUCCESS;
  std::mutex mutex;
  std::vector<cl_kernel> idle_kernels;
};

namespace {

using Build = RebuiltKernel::Build;

struct RebuiltPrograms {
  struct OfContext {
    /// The program's own.
    int references = 1;
    /// By device, program and kernel.
    std::map<std::tuple<cl_device_id, Key, Key>, std::shared_ptr<Build>> builds;
  };

  std::mutex mutex;
  std::map<cl_context, OfContext> contexts;
};

std::shared_ptr<Build> build_with_macros(const KernelObject& kernel, const PlannedChange& change,
                                         const Queue& queue) {
  std::vector<std::string> names;
  for (const auto& option : split(change.macros, " "))
    names.push_back(option.substr(2, option.find('=') - 2));
  const auto opened = without_macros(kernel.program->compilation, names);
  const auto options = joined({opened.options, change.macros}, " ");
  const char* text = opened.text.c_str();
  auto build = std::make_shared<Build>();
  const auto start = host_time();
  build->program = driver.clCreateProgramWithSource(queue.context(), 1, &text, nullptr, &build->code);
  if (build->code == CL_SUCCESS)
    build->code = driver.clBuildProgram(build->program, 1, &queue.device, options.c_str(), nullptr, nullptr);
  send(BuildRecord{rebuilt_program_key(kernel, change), start, host_time(), true, build->code != CL_SUCCESS},
       options);
  return build;
}

/// Null if it is not built yet, and this is no place to wait for a compiler.
std::shared_ptr<Build> find_build(const KernelObject& kernel, const PlannedChange& change,
                                  const Queue& queue) {
  auto& all = per_process<RebuiltPrograms>();
  auto* const context = queue.context();
  const std::tuple key(queue.device, rebuilt_program_key(kernel, change), kernel.key);
  std::unique_lock lock(all.mutex);
  if (auto known = all.contexts[context].builds[key]) return known;
  lock.unlock();
  if (is_in_callback()) return nullptr;
  auto build = build_with_macros(kernel, change, queue);
  // Another thread's is released after the lock.
  std::shared_ptr<Build> twin;
  const std::scoped_lock again(all.mutex);
  twin = std::exchange(all.contexts[context].builds[key], build);
  return build;
}

bool has_like_arguments(LaunchSite& site, const KernelObject& kernel) {
  const auto& rules = site.change->arguments;
  for (cl_uint i = 0; i < rules.size(); ++i) {
    if (rules[i].may_differ ? kernel.arguments.contains(i)
                            : likeness_of(kernel, i, rules[i].kind) == rules[i].likeness)
      continue;
    if (!site.has_met_other_arguments.exchange(true))
      send(NoteRecord{site.launch, NoteRecord::Topic::other_argument}, std::to_string(i));
    return false;
  }
  return !kernel.reaches_svm;
}

cl_int pass_argument(cl_kernel to, cl_uint index, const GivenArgument& given, const ArgumentRule& rule) {
  static_assert(std::endian::native == std::endian::little, "a narrow integer is the start of a wide one");
  if (!rule.is_replaced)
    return driver.clSetKernelArg(to, index, given.size, given.bytes.empty() ? nullptr : given.bytes.data());
  if (rule.kind == ArgumentRule::Kind::local_memory)
    return driver.clSetKernelArg(to, index, static_cast<size_t>(rule.replacement), nullptr);
  return driver.clSetKernelArg(to, index, std::min(given.size, sizeof rule.replacement), &rule.replacement);
}

cl_int retain_context(cl_context context) {
  const auto code = driver.clRetainContext(context);
  auto& all = per_process<RebuiltPrograms>();
  const std::scoped_lock lock(all.mutex);
  if (code == CL_SUCCESS) ++all.contexts[context].references;
  return code;
}

/// Our programs would keep the context alive, with all that it holds of the device.
cl_int release_context(cl_context context) {
  auto& all = per_process<RebuiltPrograms>();
  std::unique_lock lock(all.mutex);
  decltype(all.contexts)::node_type ours;
  if (--all.contexts[context].references <= 0) ours = all.contexts.extract(context);
  lock.unlock();
  ours = {};
  return driver.clReleaseContext(context);
}

}  // namespace

Key rebuilt_program_key(const KernelObject& kernel, const PlannedChange& change) {
  return key_of(change.macros, kernel.program->key);
}

RebuiltKernel::RebuiltKernel(LaunchSite& site, const KernelObject& kernel, const Queue& queue) {
  if (has_like_arguments(site, kernel)) build_ = find_build(kernel, *site.change, queue);
  if (!build_) return;
  if (const std::scoped_lock lock(build_->mutex); !build_->idle_kernels.empty()) {
    handle_ = build_->idle_kernels.back();
    build_->idle_kernels.pop_back();
  }
  auto code = build_->code;
  if (code == CL_SUCCESS && handle_ == nullptr)
    handle_ = driver.clCreateKernel(build_->program, kernel.name.c_str(), &code);
  const auto& rules = site.change->arguments;
  for (cl_uint i = 0; i < rules.size() && code == CL_SUCCESS; ++i)
    code = pass_argument(handle_, i, kernel.arguments.at(i), rules[i]);
  is_ready_ = code == CL_SUCCESS;
  if (!is_ready_) site.stop_tuning(code);
}

RebuiltKernel::~RebuiltKernel() {
  if (handle_ == nullptr) return;
  const std::scoped_lock lock(build_->mutex);
  build_->idle_kernels.push_back(handle_);
}

void hook_contexts(cl_icd_dispatch& table) {
  table.clRetainContext = retain_context;
  table.clReleaseContext = release_context;
}

}  // namespace clgauge::layer
