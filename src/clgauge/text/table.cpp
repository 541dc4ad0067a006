#include "clgauge/text/table.hpp"

#include <algorithm>

#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::size_t code_points(const std::string& text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  for (auto& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::render() const {
  if (rows_.empty()) return {};
  std::vector<std::string> lines(rows_.size() + 1);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, code_points(row[column]));
    if (width == 0) continue;
    const auto title = printable(columns_[column].title);
    width = std::max(width, code_points(title));
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const auto& cell = line == 0 ? title : rows_[line - 1][column];
      const std::string gap(width - code_points(cell), ' ');
      lines[line] += (columns_[column].align == Align::left ? cell + gap : gap + cell) + "  ";
    }
  }
  std::string text;
  for (const auto& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

}  // namespace clgauge
