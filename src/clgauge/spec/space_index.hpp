#pragma once

#include <cstdint>
#include <vector>

namespace clgauge {

/// A place in a search space: for each of its dimensions, the position of a value in that dimension's list.
using SpaceIndex = std::vector<std::uint32_t>;

}  // namespace clgauge
