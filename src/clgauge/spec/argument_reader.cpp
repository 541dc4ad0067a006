#include <fmt/format.h>

#include "clgauge/expr/error.hpp"
#include "clgauge/spec/argument.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

ElementType read_type(const Field& field) {
  const auto& name = field.text();
  if (const auto type = parse_element_type(name)) return *type;
  if (name.find('*') != std::string::npos) {
    field.fail("the type is a pointer", "Give the type of one element, with 'count' or 'local'.");
  }
  if (name.starts_with("image"))
    field.fail("the type is an image's", "Give the type of one pixel, with 'image'.");
  std::vector<std::string> known;
  for (int scalar = 0; scalar <= static_cast<int>(ScalarType::f64); ++scalar) {
    known.push_back(to_string(ElementType{static_cast<ScalarType>(scalar)}));
  }
  known.insert(known.end(), {"sampler", "bytes", "null"});
  field.fail(fmt::format("unknown type '{}'", expr::excerpt(name)),
             suggest(name, known) + " Vectors have 2, 3, 4, 8 or 16 lanes.");
}

void forbid_keys(const Field& field, std::initializer_list<const char*> keys, const std::string& holder,
                 const std::string& remedy) {
  for (const auto* key : keys) {
    if (const auto found = field.find(key))
      found->fail_key(fmt::format("{} takes no '{}'", holder, key), remedy);
  }
}

void forbid_buffer_keys(const Field& field, const std::string& holder) {
  forbid_keys(field, {"access", "fill", "range", "expect", "reduce"}, holder,
              "Remove it: it is for buffers, which have a 'count'.");
}

SamplerPlan read_sampler(const Field& field) {
  forbid_buffer_keys(field, "a sampler");
  forbid_keys(field, {"count", "local", "image", "alias"}, "a sampler", "Remove it.");
  SamplerPlan sampler;
  const auto value = field.find("value");
  if (!value) return sampler;
  value->allow_only({"normalized", "addressing", "filter"});
  if (const auto normalized = value->find("normalized")) sampler.normalized = normalized->boolean();
  if (const auto filter = value->find("filter")) sampler.linear = filter->choice({"nearest", "linear"}) == 1;
  if (const auto addressing = value->find("addressing")) {
    sampler.addressing = static_cast<SamplerPlan::Addressing>(
        addressing->choice({"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"}));
    if (sampler.addressing >= SamplerPlan::Addressing::repeat && !sampler.normalized) {
      addressing->fail("OpenCL repeats only normalized coordinates", "Add \"normalized\": true.");
    }
  }
  return sampler;
}

ScalarPlan read_raw_value(const Field& field) {
  field.allow_only({"name", "type", "value"});
  const auto value = field.require("value", "the bytes in memory order, as in \"0000803f\"");
  auto digits = value.text();
  std::erase(digits, ' ');
  if (digits.empty() || digits.size() % 2 != 0 ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    value.fail("these are not bytes", "Write two hexadecimal digits for each, as in \"0000803f\".");
  }
  ScalarPlan scalar{.value = {}, .is_raw = true};
  for (std::size_t at = 0; at < digits.size(); at += 2)
    scalar.value.push_back(static_cast<std::byte>(std::stoi(digits.substr(at, 2), nullptr, 16)));
  return scalar;
}

/// The one key that says what kind of argument this is.
Field kind_of(const Field& field) {
  std::optional<Field> kind;
  for (const auto* key : {"value", "count", "local", "image", "alias"}) {
    const auto found = field.find(key);
    if (found && kind) {
      found->fail_key(fmt::format("'{}' does not go with '{}'", key, kind->key()),
                      "Keep one of them. To give a buffer's elements a value, use 'fill'.");
    }
    if (found) kind = found;
  }
  if (kind) return *kind;
  field.fail("the kind of argument is missing",
             "Add 'value' for a scalar, 'count' for a buffer, 'local' for local memory, or 'image'.");
}

struct MemoryReader {
  MemoryPlan read() {
    MemoryPlan memory;
    if (const auto access = field.find("access")) {
      memory.access = static_cast<Access>(access->choice({"in", "out", "inout"}));
    }
    if (memory.access == Access::out) {
      forbid_keys(field, {"fill", "range"}, "an 'out' buffer",
                  R"(Use "access": "inout" if the kernel reads it too.)");
    }
    if (memory.access == Access::in) {
      forbid_keys(field, {"expect", "reduce"}, "an 'in' buffer",
                  R"(Use "access": "inout" if the kernel writes it too.)");
    }
    if (const auto fill = field.find("fill")) memory.fill = read_fill(*fill);
    if (!std::holds_alternative<RandomFill>(memory.fill)) {
      forbid_keys(field, {"range"}, "a fill that is not random", "Remove 'range' or 'fill'.");
    }
    if (const auto range = field.find("range")) read_range(*range);
    if (const auto expect = field.find("expect")) {
      memory.expect =
          expect->get_if<JsonNode::Object>() != nullptr ? read_each(*expect) : FileFill{data_file(*expect)};
    }
    if (const auto reduce = field.find("reduce")) {
      memory.reduce = static_cast<Reduction>(reduce->choice({"sum", "min", "max"}) + 1);
    }
    return memory;
  }

  static Fill read_each(const Field& object) {
    object.allow_only({"each"});
    return FormulaFill{
        std::make_shared<const Formula>(object.require("each", "an expression of i").formula({"i"}))};
  }

  Fill read_fill(const Field& fill) {
    if (fill.get_if<JsonNode::Object>() != nullptr) return read_each(fill);
    if (fill.get_if<std::string>() == nullptr) {
      argument.element = read_element(fill, argument.outline.type, known);
      return ConstantFill{};
    }
    if (fill.text() == "random") return RandomFill{};
    if (fill.text() == "iota") return IotaFill{};
    return FileFill{data_file(fill)};
  }

  void read_range(const Field& range) {
    const auto bounds = range.items();
    if (bounds.size() != 2) range.fail("a range has two bounds", "Write [low, high].");
    for (const auto& bound : bounds) argument.range.push_back(bound.formula(known));
  }

  std::filesystem::path data_file(const Field& name) {
    return data_files.emplace_back(DataFile{name.place(), folder / name.text()}).path;
  }

  const Field& field;
  const std::vector<std::string>& known;
  const std::filesystem::path& folder;
  std::vector<DataFile>& data_files;
  ArgumentSpec& argument;
};

void require_pixel_type(const Field& field, ElementType type) {
  if (type.stored_lanes() == type.lanes && type.lanes <= 4 && size_of(type.scalar) <= 4) return;
  field.fail(to_string(type) + " cannot be a pixel", "Use 1, 2 or 4 lanes of at most 32 bits, as in float4.");
}

}  // namespace

ArgumentSpec read_argument(const Field& field, const std::vector<std::string>& known,
                           const std::filesystem::path& folder, std::vector<DataFile>& data_files) {
  field.allow_only({"name", "type", "value", "count", "local", "image", "alias", "offset", "access", "fill",
                    "range", "expect", "reduce"});
  ArgumentSpec argument;
  auto& outline = argument.outline;
  outline.place = field.place();
  outline.name = field.require("name", "the argument's name in the kernel").text();
  const auto type = field.require("type", "an OpenCL type such as \"float\"");
  if (!field.find("alias"))
    forbid_keys(field, {"offset"}, "an argument without 'alias'",
                "Remove it, or name the buffer that it is in.");
  if (type.text() == "bytes") {
    outline.value = read_raw_value(field);
    return argument;
  }
  if (type.text() == "null") {
    field.allow_only({"name", "type"});
    outline.value = NullPlan{};
    return argument;
  }
  if (type.text() == "sampler") {
    outline.value = read_sampler(field);
    return argument;
  }
  outline.type = read_type(type);
  const auto kind = kind_of(field);
  if (kind.key() == "value") {
    forbid_buffer_keys(field, "a scalar");
    argument.element = read_element(kind, outline.type, known);
    return argument;
  }
  if (kind.key() == "alias") {
    forbid_buffer_keys(field, "an alias");
    if (const auto offset = field.find("offset")) argument.extent = {offset->formula(known)};
    outline.value = AliasPlan{};
    return argument;
  }
  argument.is_image = kind.key() == "image";
  argument.extent = argument.is_image ? kind.extent(known) : std::vector{kind.formula(known)};
  if (argument.is_image) {
    require_pixel_type(type, outline.type);
    forbid_keys(field, {"reduce"}, "an image", "Remove it, or write the partial results to a buffer.");
  }
  if (kind.key() == "local") {
    forbid_buffer_keys(field, "local memory");
    outline.value = LocalPlan{};
  } else {
    outline.value = MemoryReader{field, known, folder, data_files, argument}.read();
  }
  return argument;
}

}  // namespace clgauge
