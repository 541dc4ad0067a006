#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "clgauge/measure/argument_memory.hpp"
#include "clgauge/measure/verify.hpp"

namespace clgauge {

/// These two have one entry for each argument, and nothing for a scalar.
using Memories = std::vector<std::shared_ptr<const ArgumentMemory>>;
using ExpectedOutputs = std::vector<std::optional<Bytes>>;

/// Fails if a guard band or an input was written.
Check check_stray_writes(const Memories& memories, const Kernel& kernel);

/// Fails if an output holds NaN or was never written: all that can be said without known values.
Check check_plausible(const ArgumentMemory& memory, const Bytes& output);

/// What the memory holds, with partial results combined.
Bytes read_output(const ArgumentMemory& memory);

/// Holds the outputs against `expected`. One with no expected values must still be plausible if `strict`;
/// otherwise a doubt about it becomes the message of a pass.
Check check_outputs(const Memories& memories, const ExpectedOutputs& expected, const Tolerance& tolerance,
                    bool strict);

}  // namespace clgauge
