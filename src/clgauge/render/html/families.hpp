#pragma once

#include "clgauge/render/html/plot.hpp"
#include "clgauge/render/html/run.hpp"

// Benchmarks whose names differ only in a number.

namespace clgauge::page {

struct NamedArgument {
  /// Empty where the name gives only the number.
  std::string key;
  double value;
  bool is_bytes;
};

/// From one part of a name: "1024", "n:1024" or "size:4KiB".
std::optional<NamedArgument> argument_in(std::string_view part);

/// The row's rate if it has one, and otherwise its time.
Mark figure_mark(double x, const RunRow& row);

/// For each family, its figure against the argument that varies most.
std::vector<Plot> family_plots(const std::vector<const RunRow*>& rows, const std::string& subject);

}  // namespace clgauge::page
