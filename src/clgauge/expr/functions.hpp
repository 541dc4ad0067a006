#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "clgauge/expr/value.hpp"

namespace clgauge::expr {

struct Function {
  std::string_view name;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  Value (*call)(std::span<const Value> arguments);
  /// An item with this truth settles the result, so a generator is not run past it.
  std::optional<bool> settled_by = {};
};

/// Throws ExpressionError for an unknown name or a wrong number of arguments.
const Function& find_function(std::string_view name, std::size_t argument_count);

}  // namespace clgauge::expr
