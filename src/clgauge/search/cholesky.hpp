#pragma once

#include <span>
#include <vector>

namespace clgauge {

double dot_product(std::span<const double> left, std::span<const double> right);

/// The lower triangle L of a symmetric, positive definite matrix L * transpose(L), built a row at a time.
class Cholesky {
 public:
  /// The matrix's next row, up to and with its diagonal.
  void add_row(std::vector<double> row);
  void keep_first(std::size_t count) { rows_.resize(count); }

  std::size_t size() const { return rows_.size(); }
  std::span<const double> row(std::size_t index) const { return rows_[index]; }

  /// x, where L * x = values. There may be fewer values than rows. The first `zeros` are known to be 0.
  std::vector<double> solve(std::vector<double> values, std::size_t zeros = 0) const;
  std::vector<double> solve_transposed(std::vector<double> values) const;
  /// The columns of the inverse of L.
  std::vector<std::vector<double>> inverse() const;

 private:
  std::vector<std::vector<double>> rows_;
};

}  // namespace clgauge
