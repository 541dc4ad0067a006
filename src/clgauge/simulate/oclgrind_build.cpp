#include "clgauge/simulate/oclgrind_build.hpp"

#include <regex>

#include "clgauge/opencl/program_cache.hpp"
#include "clgauge/simulate/simulator_scope.hpp"

namespace clgauge {
namespace {

/// Oclgrind ignores -cl-single-precision-constant, and would count doubles that the GPU never sees.
std::string with_single_precision_constants(const std::string& text) {
  static const std::regex string_or_literal(
      R"(("[^"\n]{0,200}")|(^|[^\w.])((?:\d{1,40}\.\d{0,60}|\.\d{1,60})(?:[eE][-+]?\d+)?|\d{1,40}[eE][-+]?\d+)(?![\w.]))");
  std::string changed;
  std::size_t copied = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), string_or_literal), end; match != end; ++match) {
    if (!(*match)[3].matched) continue;
    const auto after = static_cast<std::size_t>(match->position() + match->length());
    changed.append(text, copied, after - copied) += 'f';
    copied = after;
  }
  return changed.append(text, copied);
}

Compilation as_oclgrind_needs(Compilation compilation) {
  auto& [text, options] = compilation;
  if (options.find("-cl-single-precision-constant") != std::string::npos) {
    text = with_single_precision_constants(text);
    options = with_single_precision_constants(options);
  }
  // It runs OpenCL C 1.2 only, and knows no vendor's options.
  static const std::regex foreign(
      R"((^|\s)(-cl-std=\S+|-cl-opt-disable|-Werror|-(cl-)?(nv|intel)-\S+|-cl-uniform-work-group-size)(?=\s|$))");
  // The module optimises for itself. With that folder, clang leaves the files' names as they are written.
  options = std::regex_replace(options, foreign, "") + " -O2 -disable-llvm-passes -fdebug-compilation-dir=/";
  return compilation;
}

}  // namespace

void build_for_simulation(const Session& session, const KernelPlan& kernel, SimulationPurpose purpose) {
  auto& cache = program_cache(session);
  cl::Program unoptimised;
  const auto adapted = as_oclgrind_needs(kernel.compilation);
  try {
    unoptimised = cache.program(adapted, kernel.file);
  } catch (const BuildError& error) {
    throw BuildError(kernel.file.string() +
                         ": does not build in the simulator, which has OpenCL C 1.2 without half precision. "
                         "If it needs more, run it on a device. Otherwise, mend what the compiler says:",
                     error.log());
  }
  checked([&] {
    const auto binary = unoptimised.getInfo<CL_PROGRAM_BINARIES>().front();
    const auto prepared = load_simulator().prepare({binary.begin(), binary.end()}, purpose);
    const cl::Program program(session.context(), {session.device()}, {{prepared.begin(), prepared.end()}});
    program.build();
    cache.substitute(kernel.compilation, program);
  });
}

bool has_fast_math(const std::string& options) {
  return options.find("-cl-fast-relaxed-math") != std::string::npos ||
         options.find("-cl-unsafe-math-optimizations") != std::string::npos;
}

}  // namespace clgauge
