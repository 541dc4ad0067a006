#include "bench/variants.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace clgauge::bench {
namespace {

/// A display's watchdog may reset the device after 500 ms.
constexpr Seconds longest_launch{0.1};
constexpr std::size_t deepest_cut = 1U << 16U;
constexpr MeasureOptions few_samples{
    .min_warm_up = {}, .min_time = Seconds(0.004), .max_time = {}, .min_samples = 2};

/// A compiler inside the process prints its count of errors, which for a probe are no news.
class SilencedErrors {
 public:
  SilencedErrors() {
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    ::dup2(nowhere, STDERR_FILENO);
    ::close(nowhere);
  }
  SilencedErrors(const SilencedErrors&) = delete;
  SilencedErrors& operator=(const SilencedErrors&) = delete;
  ~SilencedErrors() {
    ::dup2(saved_, STDERR_FILENO);
    ::close(saved_);
  }

 private:
  int saved_ = ::dup(STDERR_FILENO);
};

struct Choice {
  const Variant* variant;
  std::size_t cut = 1;
  double rate = 0;
  Seconds time{};

  std::string label() const {
    return cut == 1 ? variant->name : fmt::format("{}, work cut by {}", variant->name, cut);
  }
};

double amount_of(const Work& work) { return work.bytes + work.flops + work.ops + work.items; }

/// Without the poisoning of its outputs, which may take longer than the kernel.
Seconds time_alone(const Launch& launch, const MeasureOptions& options) {
  return measure(launch.kernel().session(), {.run = [&] { return launch.enqueue(); }}, options).minimum;
}

/// Works up from small launches, so that none is long on however slow a device.
std::size_t cut_for(const Variant& variant) {
  constexpr std::size_t growth = 16;
  for (auto cut = growth * growth;; cut /= growth) {
    const Seconds time = time_alone(variant.prepare(cut).launch, one_sample);
    if (cut > growth && time * growth <= longest_launch) continue;
    const auto needed = static_cast<std::size_t>(std::ceil(time * cut / longest_launch));
    return std::min(std::bit_ceil(needed), deepest_cut);
  }
}

void try_out(Choice& choice) {
  const auto task = choice.variant->prepare(choice.cut);
  choice.time = time_alone(task.launch, few_samples);
  choice.rate = std::max(choice.rate, amount_of(task.work) / choice.time.count());
}

/// One stalled launch can make the cut too deep, which might fit a stream into a cache.
Choice with_most_work(const Variant& variant) {
  for (auto cut = cut_for(variant);; cut /= 2) {
    Choice choice{&variant, cut};
    try_out(choice);
    if (cut == 1 || 2 * choice.time > longest_launch) return choice;
  }
}

std::vector<Choice> try_each(const std::vector<Variant>& variants, const std::string& lack) {
  std::vector<Choice> tried;
  std::exception_ptr first_refusal;
  for (const auto& variant : variants) {
    try {
      const SilencedErrors quiet;
      tried.push_back(with_most_work(variant));
    } catch (const BuildError&) {
      if (!first_refusal) first_refusal = std::current_exception();
    } catch (const GridError&) {
      if (!first_refusal) first_refusal = std::current_exception();
    }
  }
  if (tried.empty() && !lack.empty()) throw Skipped(lack);
  if (tried.empty()) std::rethrow_exception(first_refusal);
  return tried;
}

Choice search(const std::vector<Variant>& variants, const std::string& lack) {
  auto tried = try_each(variants, lack);
  // A busy moment can spoil a short trial, so those that may still be the best get a second.
  const double leading = std::ranges::max(tried, {}, &Choice::rate).rate;
  std::erase_if(tried, [&](const Choice& choice) { return choice.rate < 0.45 * leading; });
  for (auto& choice : tried) {
    if (tried.size() > 1 && choice.time < Seconds(0.01)) try_out(choice);
  }
  return std::ranges::max(tried, {}, &Choice::rate);
}

std::optional<Choice> choice_named(const std::string& label, const std::vector<Variant>& variants) {
  for (const auto& variant : variants) {
    for (Choice choice{&variant}; choice.cut <= deepest_cut; choice.cut *= 2) {
      if (choice.label() == label) return choice;
    }
  }
  return std::nullopt;
}

}  // namespace

Task fitted_task(const Variant& variant) { return variant.prepare(cut_for(variant)); }

bool probe(const Fixture& fixture, const std::string& file, const std::string& kernel) {
  try {
    const SilencedErrors quiet;
    builtin_kernel(fixture, file, kernel);
    return true;
  } catch (const BuildError&) {
    return false;
  } catch (const OpenClError&) {
    return false;  // Oclgrind builds half arithmetic, and then makes no kernel of it.
  }
}

void measure_fastest(Fixture& fixture, State& state, const std::vector<Variant>& variants,
                     const std::string& lack, const std::optional<Work>& whole) {
  const auto earlier = choice_named(fixture.earlier_label(), variants);
  const auto choice = earlier ? *earlier : search(variants, lack);
  const auto task = choice.variant->prepare(choice.cut);
  fixture.measure_in_rounds(state, task.launch, task.work, task.verify);
  state.SetLabel(choice.label());
  if (choice.cut > 1 || whole)
    state.counters["work_share"] =
        amount_of(task.work) / amount_of(whole ? *whole : choice.variant->prepare(1).work);
}

}  // namespace clgauge::bench
