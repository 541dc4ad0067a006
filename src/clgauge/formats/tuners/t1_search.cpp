#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "clgauge/formats/tuners/t1.hpp"
#include "clgauge/formats/tuners/t1_kernel.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/spec/space_census.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// Of several, the first to run out ends the search.
void take_t1_budget(const Field& budget, const SearchSpace& space, TuneOptions& options) {
  const auto type = budget.require("Type", "ConfigurationCount, ConfigurationFraction or TuningDuration")
                        .choice({"TuningDuration", "ConfigurationCount", "ConfigurationFraction"});
  const auto field = budget.require("BudgetValue", "a count, a fraction or seconds");
  const double value = t1_number(field);
  if (!(value > 0) || (type == 2 && value > 1))
    field.fail("this is no budget", "Give a number above 0, and for a fraction at most 1.");
  if (type == 0) {
    options.max_time = std::min(options.max_time.value_or(Seconds::max()), Seconds(value));
    return;
  }
  const double count = std::round(type == 1 ? value : value * SpaceCensus(space).count());
  options.max_evaluations = std::min(options.max_evaluations.value_or(SIZE_MAX),
                                     static_cast<std::size_t>(std::clamp(count, 1.0, largest_exact_count)));
}

std::string t1_strategy(const Field& name) {
  // KTT's names, Kernel Tuner's, and ours.
  const std::map<std::string, std::string> strategies{{"deterministic", "exhaustive"},
                                                      {"brute_force", "exhaustive"},
                                                      {"exhaustive", "exhaustive"},
                                                      {"random", "random"},
                                                      {"random_sample", "random"},
                                                      {"mcmc", "annealing"},
                                                      {"annealing", "annealing"},
                                                      {"simulated_annealing", "annealing"},
                                                      {"genetic_algorithm", "genetic"},
                                                      {"genetic", "genetic"},
                                                      {"bayes_opt", "model"},
                                                      {"model", "model"},
                                                      {"auto", "auto"}};
  const auto known = strategies.find(lower_case(name.text()));
  if (known != strategies.end()) return known->second;
  print_notice(fmt::format("warning: {}: clgauge has no strategy like '{}', and uses its default.",
                           name.place(), name.text()));
  return "auto";
}

}  // namespace

void T1Input::complete(TuneOptions& options) const {
  if (const auto budgets = t1_find(root(), "Budget");
      budgets && !options.max_evaluations && !options.max_time) {
    const bool is_list = budgets->get_if<JsonNode::List>() != nullptr;
    for (const auto& budget : is_list ? budgets->items() : std::vector{*budgets})
      take_t1_budget(budget, space(), options);
  }
  if (const auto search = t1_find(root(), "Search"); search && options.strategy.empty())
    options.strategy = t1_strategy(search->require("Name", "the name of a strategy"));
}

std::string T1Input::device() const {
  const auto device = t1_find(kernel(), "Device");
  if (!device) return "";
  const auto platform = t1_find(*device, "PlatformId");
  const auto index = t1_find(*device, "DeviceId");
  if (platform || index)
    return fmt::format("{}:{}", platform ? t1_number(*platform) : 0, index ? t1_number(*index) : 0);
  const auto name = t1_find(*device, "Name");
  return name ? name->text() : "";
}

}  // namespace clgauge
