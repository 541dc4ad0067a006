#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace clgauge {

struct TextPosition {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// A JSON value that knows where it was written, which nlohmann::json does not. Members keep their order.
struct JsonNode {
  struct List {};
  struct Object {};

  /// A uint64_t only for integers that do not fit an int64_t.
  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, List, Object> value;
  TextPosition position;
  std::vector<JsonNode> children;
  /// For a member of an object.
  std::string key;
  TextPosition key_position;
};

/// JSON with comments. Throws InputError for bad syntax, a repeated key, or a text past the limits.
JsonNode parse_document(const std::string& text, const std::string& file);

/// "saxpy.json:9:5: args[1].count"
std::string place_in(const std::string& file, TextPosition position, const std::string& path);

/// Throws the InputError "place: cause. remedy".
[[noreturn]] void fail_at(const std::string& place, const std::string& cause, const std::string& remedy);

}  // namespace clgauge
