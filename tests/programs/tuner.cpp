// A user's program that tunes, and then looks up what it found.

#include <clgauge/clgauge.hpp>
#include <iostream>
#include <span>

namespace {

void tune_and_look_up(const std::filesystem::path& spec, const std::filesystem::path& out) {
  const auto tunings = clgauge::tune(spec, {.max_evaluations = 3, .out = out}, {"n=4096"});
  const clgauge::Session session;
  const clgauge::Buffer<float> values(session, 5000);
  const auto launch =
      clgauge::Kernel(session, clgauge::Source::from_file(spec.parent_path() / "saxpy.cl"), "saxpy")
          .args(values, values, 1.F, 5000U)
          .over(5000)
          .pad();
  const auto tuned = clgauge::TunedDatabase(out).apply(launch, {{"n", 5000}});
  std::cout << to_string(tunings.front().best->local) << '\n' << to_string(tuned.grid().local) << '\n';
  const clgauge::KernelHints hints{.global = {"n"}, .assignments = {"n=8"}};
  std::cout << clgauge::tune_kernel(spec.parent_path() / "saxpy.cl", hints, {.max_evaluations = 2})
                   .front()
                   .trials.size()
            << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span words(argv, argc);
  if (words.size() == 3) clgauge::serve_if_worker();
  tune_and_look_up(words[1], words[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
