#include "clgauge/search/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgauge {

// Unlike inner_product, this may keep several sums, and so does not wait for each addition.
double dot_product(std::span<const double> left, std::span<const double> right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0);
}

void Cholesky::add_row(std::vector<double> row) {
  const double diagonal = row.back();
  row.pop_back();
  row = solve(std::move(row));
  constexpr double least_pivot = 1e-8;
  row.push_back(std::sqrt(std::max(diagonal - dot_product(row, row), least_pivot)));
  rows_.push_back(std::move(row));
}

std::vector<double> Cholesky::solve(std::vector<double> values, std::size_t zeros) const {
  for (auto i = zeros; i < values.size(); ++i) {
    const double known = dot_product(row(i).subspan(zeros, i - zeros), std::span(values).subspan(zeros));
    values[i] = (values[i] - known) / rows_[i][i];
  }
  return values;
}

std::vector<double> Cholesky::solve_transposed(std::vector<double> values) const {
  for (auto i = values.size(); i-- > 0;) {
    values[i] /= rows_[i][i];
    for (std::size_t j = 0; j < i; ++j) values[j] -= rows_[i][j] * values[i];
  }
  return values;
}

std::vector<std::vector<double>> Cholesky::inverse() const {
  std::vector<std::vector<double>> columns;
  for (std::size_t i = 0; i < size(); ++i) {
    std::vector<double> unit(size());
    unit[i] = 1;
    columns.push_back(solve(std::move(unit), i));
  }
  return columns;
}

}  // namespace clgauge
