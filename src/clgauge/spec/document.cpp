#include "clgauge/spec/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "clgauge/core/error.hpp"
#include "clgauge/expr/error.hpp"
#include "clgauge/spec/limits.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// Turns offsets, which must not decrease, into lines and columns of characters.
class PositionCounter {
 public:
  explicit PositionCounter(std::string_view text) : text_(text) {}

  TextPosition advance_to(std::size_t offset) {
    for (; offset_ < std::min(offset, text_.size()); ++offset_) {
      if (starts_character(text_[offset_])) ++position_.column;
      if (text_[offset_] == '\n') position_ = {position_.line + 1, 1};
    }
    return position_;
  }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  TextPosition position_;
};

/// The parser's events carry no positions, so each token is taken to start after the one before.
class DocumentBuilder : public nlohmann::json::json_sax_t {
 public:
  DocumentBuilder(std::string_view text, const std::string& file)
      : text_(text), file_(file), stream_(std::string(text)), counter_(text) {}

  JsonNode build() {
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override {
    return std::in_range<std::int64_t>(value) ? add(static_cast<std::int64_t>(value)) : add(value);
  }
  bool number_float(double value, const std::string& /*digits*/) override { return add(value); }
  bool string(std::string& value) override { return add(value); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*count*/) override { return add(JsonNode::Object{}); }
  bool start_array(std::size_t /*count*/) override { return add(JsonNode::List{}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    auto& member = open_.back().node->children.emplace_back();
    member.key = name;
    member.key_position = pass_token();
    if (!open_.back().keys.insert(name).second) {
      fail_at(place_in(file_, member.key_position, open_path()), "the key is given twice",
              "Remove one of them.");
    }
    return true;
  }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    fail_at(place_in(file_, counter_.advance_to(token_start()), ""),
            "not valid JSON: " + expr::excerpt(syntax_cause_of(error)),
            "Check the commas, double quotes and brackets here, and that the file is UTF-8.");
  }

 private:
  struct OpenNode {
    JsonNode* node;
    std::set<std::string> keys;
  };

  static bool is_object(const JsonNode& node) { return std::holds_alternative<JsonNode::Object>(node.value); }

  template <class T>
  bool add(T value) {
    auto* parent = open_.empty() ? nullptr : open_.back().node;
    if (parent != nullptr && !is_object(*parent)) parent->children.emplace_back();
    auto& node = parent != nullptr ? parent->children.back() : root_;
    node.value = std::move(value);
    node.position = pass_token();
    if (std::is_empty_v<T>) open_.push_back({&node, {}});
    if (open_.size() > max_spec_nesting) {
      fail_at(place_in(file_, node.position, ""),
              fmt::format("nesting is over the limit of {} levels", max_spec_nesting), "Check the brackets.");
    }
    return true;
  }

  bool close() {
    pass_token();
    open_.pop_back();
    return true;
  }

  std::size_t token_start() const {
    for (auto offset = token_end_;;) {
      offset = std::min(text_.find_first_not_of(" \t\r\n,:", offset), text_.size());
      const auto opening = text_.substr(offset, 2);
      if (opening != "//" && opening != "/*") return offset;
      const auto end = opening == "//" ? text_.find_first_of("\r\n", offset) : text_.find("*/", offset + 2);
      if (end == std::string_view::npos) return offset;
      offset = opening == "//" ? end : end + 2;
    }
  }

  TextPosition pass_token() {
    const auto start = token_start();
    // The parser has read one character past a number.
    const auto number_end = text_.find_first_not_of("+-.0123456789eE", start);
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    token_end_ = number_end != start ? number_end : static_cast<std::size_t>(read);
    return counter_.advance_to(start);
  }

  std::string open_path() const {
    std::string path;
    for (const auto& open : open_) {
      const auto& children = open.node->children;
      path += is_object(*open.node) ? (path.empty() ? "" : ".") + expr::excerpt(children.back().key)
                                    : fmt::format("[{}]", children.size() - 1);
    }
    return path;
  }

  std::string_view text_;
  const std::string& file_;
  std::istringstream stream_;
  PositionCounter counter_;
  std::size_t token_end_ = 0;
  JsonNode root_;
  std::vector<OpenNode> open_;
};

}  // namespace

JsonNode parse_document(const std::string& text, const std::string& file) {
  if (text.size() > max_spec_bytes) {
    fail_at(file, "the spec is over the limit of " + format_bytes(max_spec_bytes),
            "Write long lists as expressions.");
  }
  return DocumentBuilder(std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), file)
      .build();
}

std::string place_in(const std::string& file, TextPosition position, const std::string& path) {
  return fmt::format("{}:{}:{}{}{}", file, position.line, position.column, path.empty() ? "" : ": ", path);
}

void fail_at(const std::string& place, const std::string& cause, const std::string& remedy) {
  throw InputError(fmt::format("{}: {}. {}", place, cause, remedy));
}

}  // namespace clgauge
