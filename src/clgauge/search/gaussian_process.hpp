#pragma once

#include "clgauge/search/cholesky.hpp"
#include "clgauge/search/features.hpp"

namespace clgauge {

/// Predicts a score, with its uncertainty, from the scores of similar points. The covariance of two points is
/// amplitude * exp(-sum(weight * difference)) over their features.
class GaussianProcess {
 public:
  explicit GaussianProcess(const std::vector<double>& prior_weights);

  /// Replaces what it knows. The scores should have a deviation near 1.
  void observe(std::vector<Features> points, std::vector<double> scores);
  /// Moves the weights, the noise and the amplitude towards those that best explain what it has observed.
  void fit();
  /// Takes it that a point will score as predicted, which removes the doubt around it until observe().
  void expect(const Features& point);

  /// For each point, how far it is expected to score above the best, counting a lower score as 0.
  std::vector<double> expected_improvements(std::span<const Features> points) const;

 private:
  double noise() const { return parameters_[parameters_.size() - 2]; }
  double amplitude() const { return parameters_.back(); }
  double covariance(const Features& left, const Features& right) const;
  void add_to_factor(std::size_t index);
  void factorise();
  std::vector<double> likelihood_gradient() const;

  /// The weights, the noise's variance and the amplitude.
  std::vector<double> priors_, parameters_;
  std::vector<Features> points_;
  std::vector<double> scores_;
  Cholesky factor_;
  /// The scores less their mean, solved by the factor.
  std::vector<double> whitened_;
  /// The highest prediction at a known point, less the mean. The highest score would be partly luck.
  double best_ = 0;
};

}  // namespace clgauge
