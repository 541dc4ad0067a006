#pragma once

#include <optional>

#include "clgauge/spec/plan.hpp"

namespace clgauge {

struct ByteSpan {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// The part of a large `inout` buffer that a correct run changes, where an `expect` file shows that.
/// Restoring all of it before each run would push the kernel's inputs out of the cache.
std::optional<ByteSpan> span_changed_by_a_run(const ArgumentPlan& argument, const Bytes& initial);

}  // namespace clgauge
