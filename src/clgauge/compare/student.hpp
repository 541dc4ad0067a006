#pragma once

// Not in stats/, so that the installed library builds without Boost.

namespace clgauge {

/// The size that Student's t exceeds, on either side, with the chance `error_rate`.
double student_critical_value(double degrees, double error_rate);

}  // namespace clgauge
