#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// What a page holds. Every string is plain text, and is escaped as it is written, unless it is called `svg`.

namespace clgauge::page {

/// In pixels: a third, a half or all of the page.
enum class Width { third = 372, half = 566, full = 1150 };

struct Heading {
  std::string title;
  /// The device or the file, so that a saved chart says what it is of.
  std::string subject{};
  /// How to read it.
  std::string caption{};
};

struct Chart {
  Heading heading{};
  Width width = Width::half;
  double height = 0;
  /// The elements within <svg>. Empty if there was nothing to draw.
  std::string svg{};
};

struct Cell {
  std::string text{};
  /// What it sorts by, in place of the text.
  std::optional<double> order{};
  /// A class of assets/chart.css.
  std::string colour{};
  std::string svg{};
};

struct DataTable {
  enum class Holds { name, word, number, prose, code };
  struct Column {
    std::string title;
    Holds holds = Holds::number;
  };

  std::string title;
  /// One with nothing in it is left out.
  std::vector<Column> columns;
  /// Cells left out at the end are empty.
  std::vector<std::vector<Cell>> rows{};
};

/// A headline figure.
struct Tile {
  std::string label;
  std::string value;
  std::string detail{};
  std::string colour{};
};

struct Section {
  std::string title;
  std::string summary{};
  std::vector<Tile> tiles{};
  std::vector<std::string> notices{};
  std::vector<Chart> charts{};
  std::vector<DataTable> tables{};

  void add(Chart chart) {
    if (!chart.svg.empty()) charts.push_back(std::move(chart));
  }
};

}  // namespace clgauge::page
