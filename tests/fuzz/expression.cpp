#include "clgauge/expr/expression.hpp"

#include <map>

#include "clgauge/expr/error.hpp"
#include "targets.hpp"

namespace clgauge::fuzz {

void expression(std::string_view input) {
  using expr::Value;
  static const std::map<std::string, Value> variables{
      {"n", Value(std::int64_t{7})},
      {"m", Value(std::int64_t{INT64_MIN})},
      {"x", Value(-2.5)},
      {"s", Value("float4")},
      {"l", Value(std::vector{Value(true), Value(1e308), Value(std::int64_t{INT64_MAX})})}};
  try {
    const expr::Expression parsed(std::string(input), {"n", "m", "x", "s", "l"});
    std::vector<Value> values;
    for (const auto& name : parsed.names()) values.push_back(variables.at(name));
    const auto result = parsed.evaluate(values);
    require(!describe(result).empty(), "a value has no description");
  } catch (const expr::ExpressionError& error) {
    require(!error.cause().empty() && !error.remedy().empty(), "an error lacks its cause or its remedy");
  }
}

}  // namespace clgauge::fuzz
