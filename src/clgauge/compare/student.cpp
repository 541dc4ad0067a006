#include "clgauge/compare/student.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace clgauge {

double student_critical_value(double degrees, double error_rate) {
  namespace math = boost::math;
  // By default it works in long double, several times slower, and this is called for every row.
  using Policy = math::policies::policy<math::policies::promote_double<false>>;
  return quantile(complement(math::students_t_distribution<double, Policy>(degrees), error_rate / 2));
}

}  // namespace clgauge
