#include "clgauge/search/gaussian_process.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace clgauge {
namespace {

constexpr double prior_noise = 0.01;
constexpr double prior_amplitude = 1;

float feature_difference(float left, float right) {
  const float distance = std::abs(left - right);
  return distance < 1 ? distance : 1;
}

/// The same for loops that are not vectorised, where the choice would be a branch that no processor can
/// guess.
double branchless_difference(double left, double right) {
  const double distance = std::abs(left - right);
  return (distance + 1 - std::abs(distance - 1)) / 2;
}

/// Points are predicted several at a time, in loops of a fixed length that the compiler vectorises.
constexpr std::size_t lane_count = 16;
using Lanes = std::array<float, lane_count>;

Lanes plus_scaled(Lanes sum, float factor, const Lanes& term) {
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < lane_count; ++lane) sum[lane] += factor * term[lane];
  return sum;
}

double expected_excess(double mean, double deviation) {
  const double z = mean / deviation;
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return mean * std::erfc(-z / std::numbers::sqrt2) / 2 + deviation * density;
}

}  // namespace

GaussianProcess::GaussianProcess(const std::vector<double>& prior_weights) : priors_(prior_weights) {
  priors_.insert(priors_.end(), {prior_noise, prior_amplitude});
  parameters_ = priors_;
}

double GaussianProcess::covariance(const Features& left, const Features& right) const {
  double distance = 0;
  for (std::size_t i = 0; i < left.size(); ++i)
    distance += parameters_[i] * branchless_difference(left[i], right[i]);
  return amplitude() * std::exp(-distance);
}

void GaussianProcess::add_to_factor(std::size_t index) {
  std::vector<double> row(index + 1, amplitude() + noise());
  for (std::size_t i = 0; i < index; ++i) row[i] = covariance(points_[index], points_[i]);
  factor_.add_row(std::move(row));
}

void GaussianProcess::observe(std::vector<Features> points, std::vector<double> scores) {
  // The factor depends on the points alone, and most calls only add to them.
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(points, points_).in1 - points.begin());
  factor_.keep_first(same);
  points_ = std::move(points);
  scores_ = std::move(scores);
  factorise();
}

void GaussianProcess::factorise() {
  while (factor_.size() < points_.size()) add_to_factor(factor_.size());
  // The mean by generalised least squares: a search's points crowd where the scores are high, and the plain
  // mean would promise as much of every place not yet seen.
  const auto ones = factor_.solve(std::vector(scores_.size(), 1.0));
  whitened_ = factor_.solve(scores_);
  const double mean = dot_product(ones, whitened_) / dot_product(ones, ones);
  for (std::size_t i = 0; i < ones.size(); ++i) whitened_[i] -= mean * ones[i];

  const auto pulls = factor_.solve_transposed(whitened_);
  best_ = -HUGE_VAL;
  for (std::size_t i = 0; i < pulls.size(); ++i)
    best_ = std::max(best_, scores_[i] - mean - noise() * pulls[i]);
}

void GaussianProcess::expect(const Features& point) {
  points_.push_back(point);
  add_to_factor(points_.size() - 1);
  whitened_.push_back(0);
  best_ = std::max(best_, dot_product(whitened_, factor_.row(points_.size() - 1)));
}

// Of the logarithm of the marginal likelihood, by the logarithm of each parameter.
std::vector<double> GaussianProcess::likelihood_gradient() const {
  const auto inverse = factor_.inverse();
  const auto pulls = factor_.solve_transposed(whitened_);
  std::vector<double> gradient(parameters_.size());
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto surprise = [&](std::size_t j) {
      return pulls[i] * pulls[j] -
             dot_product(std::span(inverse[i]).subspan(i), std::span(inverse[j]).subspan(i));
    };
    gradient[gradient.size() - 2] += surprise(i) * noise() / 2;
    gradient.back() += surprise(i) * amplitude() / 2;
    for (std::size_t j = 0; j < i; ++j) {
      const double share = surprise(j) * covariance(points_[i], points_[j]);
      gradient.back() += share;
      for (std::size_t k = 0; k < points_[i].size(); ++k)
        gradient[k] -= share * parameters_[k] * branchless_difference(points_[i][k], points_[j][k]);
    }
  }
  return gradient;
}

// By Rprop: each parameter's step grows while its gradient keeps its sign. The priors are log-normal.
void GaussianProcess::fit() {
  constexpr int iterations = 12;
  std::vector steps(parameters_.size(), 0.3);
  std::vector earlier(parameters_.size(), 0.0);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    auto gradient = likelihood_gradient();
    for (std::size_t k = 0; k < gradient.size(); ++k) {
      gradient[k] -= std::log(parameters_[k] / priors_[k]);
      if (iteration > 0) steps[k] *= gradient[k] * earlier[k] < 0 ? 0.5 : 1.2;
      parameters_[k] *= std::exp(std::copysign(steps[k], gradient[k]));
    }
    earlier = std::move(gradient);
    factor_.keep_first(0);
    factorise();
  }
}

std::vector<double> GaussianProcess::expected_improvements(std::span<const Features> points) const {
  std::vector<double> improvements;
  std::vector<Lanes> columns(parameters_.size() - 2);
  std::vector<Lanes> solved(points_.size());
  for (; !points.empty(); points = points.subspan(std::min(lane_count, points.size()))) {
    const auto count = std::min(lane_count, points.size());
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (std::size_t k = 0; k < columns.size(); ++k) columns[k][lane] = points[lane][k];
    }
    Lanes means{};
    Lanes explained{};
    for (std::size_t i = 0; i < points_.size(); ++i) {
      Lanes rest{};
      for (std::size_t k = 0; k < columns.size(); ++k) {
        const auto weight = static_cast<float>(parameters_[k]);
        const float known = points_[i][k];
        for (std::size_t lane = 0; lane < lane_count; ++lane)
          rest[lane] -= weight * feature_difference(columns[k][lane], known);
      }
      for (auto& exponent : rest) exponent = static_cast<float>(amplitude()) * std::exp(exponent);
      const auto row = factor_.row(i);
      for (std::size_t j = 0; j < i; ++j) rest = plus_scaled(rest, static_cast<float>(-row[j]), solved[j]);
      solved[i] = plus_scaled({}, static_cast<float>(1 / row[i]), rest);
      means = plus_scaled(means, static_cast<float>(whitened_[i]), solved[i]);
      for (std::size_t lane = 0; lane < lane_count; ++lane)
        explained[lane] += solved[i][lane] * solved[i][lane];
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      const double deviation = std::sqrt(std::max(amplitude() - explained[lane], 1e-9));
      improvements.push_back(expected_excess(means[lane] - best_, deviation));
    }
  }
  return improvements;
}

}  // namespace clgauge
