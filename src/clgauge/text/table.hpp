#pragma once

#include <string>
#include <vector>

namespace clgauge {

/// Aligned columns of text for a terminal.
class Table {
 public:
  enum class Align { left, right };
  struct Column {
    std::string title;
    Align align = Align::right;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Cells left out at the end are empty.
  void add_row(std::vector<std::string> cells);

  /// Leaves out a column with nothing under its title, and gives nothing at all if there is no row.
  std::string render() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

inline constexpr auto flush_left = Table::Align::left;

}  // namespace clgauge
