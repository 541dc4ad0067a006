#include "clgauge/spec/data_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clgauge/core/conversion.hpp"
#include "clgauge/spec/document.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::vector<std::string> column_names(const NpyHeader& header) {
  std::vector<std::string> names;
  names.reserve(header.columns.size());
  for (const auto& column : header.columns) names.push_back(printable(column.name));
  return names;
}

bool order_matters(const NpyHeader& header) {
  return std::ranges::count_if(header.shape, [](auto size) { return size > 1; }) > 1;
}

/// `shape` has the index that runs fastest in `items` last. In the result, the first does.
Bytes with_axes_reversed(const Bytes& items, const std::vector<std::size_t>& shape, std::size_t item_bytes) {
  Bytes reversed(items.size());
  for (std::size_t from = 0; from < items.size() / item_bytes; ++from) {
    std::size_t to = 0;
    auto rest = from;
    for (auto axis = shape.size(); axis-- > 0;) {
      to = to * shape[axis] + rest % shape[axis];
      rest /= shape[axis];
    }
    std::memcpy(&reversed[to * item_bytes], &items[from * item_bytes], item_bytes);
  }
  return reversed;
}

/// Copies `width` bytes for each of `count` rows.
void copy_rows(const std::byte* from, std::size_t from_stride, std::byte* to, std::size_t to_stride,
               std::size_t width, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row)
    std::memcpy(to + row * to_stride, from + row * from_stride, width);
}

/// As an array of one scalar type, if all its fields have that and there is no padding.
std::optional<DataType> as_plain_values(const DataType& type) {
  const auto scalar = type.fields().front().type.scalar;
  std::size_t bytes = 0;
  for (const auto& field : type.fields())
    bytes += field.type.scalar == scalar && field.type.lanes != 3 ? field.size() : 0;
  if (bytes != type.size()) return std::nullopt;
  auto plain = DataType::struct_named(type.name());
  plain.add_member("", ElementType{scalar}, bytes / size_of(scalar), 1);
  return plain;
}

}  // namespace

std::size_t DataFileReader::Source::values_in_item() const {
  std::size_t values = 0;
  for (const auto& column : columns) values += column.values;
  return values;
}

DataFileReader::DataFileReader(const ArgumentPlan& argument, const FileFill& fill,
                               const std::vector<std::size_t>& counts, Purpose purpose)
    : place_(argument.place + ": " + fill.path.string()),
      type_(argument.type),
      fill_(fill),
      purpose_(purpose),
      file_(fill.path, fill.array, place_) {
  const auto& image = std::get<MemoryPlan>(argument.value).image;
  is_normalized_ = image && image->format.type.is_normalized;
  file_.is_npy() ? match_array(counts) : match_raw(counts);
}

void DataFileReader::match_raw(const std::vector<std::size_t>& counts) {
  if (!fill_.field.empty() || fill_.order != FileFill::Order::unstated)
    fail_at(place_, "a raw file has no fields and no order", "Remove those keys, or give a .npy file.");
  for (const auto count : counts) {
    if (count * type_.size() == file_.size()) count_ = count;
  }
  if (count_ > 0) return;
  fail_at(place_,
          fmt::format("the file holds {} bytes of data, and {} of {} need {}", file_.size(), counts.front(),
                      type_.name(), counts.front() * type_.size()),
          "Correct the sizes or the type. A .npy file, unlike a raw one, says what it holds.");
}

void DataFileReader::match_array(const std::vector<std::size_t>& counts) {
  const auto start = file_.read(max_npy_header_bytes);
  const auto& header =
      header_.emplace(read_npy_header({reinterpret_cast<const char*>(start.data()), start.size()}, place_));
  if (const auto held = file_.size() - header.length; held != header.count * header.item_bytes) {
    fail_at(place_,
            fmt::format("the file holds {} bytes of data, and its header promises {}", held,
                        header.count * header.item_bytes),
            "Write it again with numpy.save(path, array).");
  }
  if (header.fortran_order && order_matters(header) && fill_.order == FileFill::Order::unstated) {
    fail_at(place_, "the array is in Fortran order, and only you know which order the kernel reads",
            R"(Write {"file": ..., "order": "C"} if its last index runs fastest, or "F" if its first does.)");
  }
  if (type_.is_struct() && (!header.is_structured() || !fill_.field.empty())) {
    const auto plain = as_plain_values(type_);
    if (!plain) {
      fail_at(place_,
              fmt::format("the array has no fields, and {} has fields of several types, or padding",
                          type_.name()),
              "Save a structured array whose fields have the struct's names.");
    }
    type_ = *plain;
  }
  for (const auto& field : type_.fields()) {
    const auto source = source_of(field);
    for (const auto& column : source.columns) require_convertible(column, field.type.scalar);
    // Three-lane vectors may come with or without their padding.
    const auto values = header.count * source.values_in_item();
    const auto row = row_length(source) / (header.is_structured() ? field.length : 1);
    const auto fits = [&](std::size_t count) {
      const auto vectors = count * field.length;
      const bool is_triple = field.type.lanes == 3;
      return (count_ == 0 || count == count_) &&
             ((values == vectors * field.type.lanes && (!is_triple || row != 4)) ||
              (is_triple && values == vectors * 4 && row != 3));
    };
    const auto count = std::ranges::find_if(counts, fits);
    if (count == counts.end()) refuse_count(values, counts.front(), field);
    count_ = *count;
  }
}

std::size_t DataFileReader::row_length(const Source& source) const {
  if (source.values_in_item() > 1 || header_->shape.size() < 2) return source.values_in_item();
  return fill_.order == FileFill::Order::fortran ? header_->shape.front() : header_->shape.back();
}

const NpyColumn& DataFileReader::column_named(const std::string& name) const {
  const auto column = std::ranges::find(header_->columns, name, &NpyColumn::name);
  if (column != header_->columns.end()) return *column;
  fail_at(place_, fmt::format("the array has no field '{}'", name),
          header_->is_structured() ? suggest(name, column_names(*header_)) : "Remove 'field'.");
}

DataFileReader::Source DataFileReader::source_of(const StructField& field) const {
  if (!field.name.empty()) return {{column_named(field.name)}};
  if (!fill_.field.empty()) return {{column_named(fill_.field)}};
  Source all{header_->columns};
  if (all.columns.size() == 1 || all.values_in_item() == field.type.lanes) return all;
  fail_at(place_, fmt::format("the array has the fields {}", fmt::join(column_names(*header_), ", ")),
          R"(Choose one, as in {"file": ..., "field": "x"}, or give the argument a struct's type.)");
}

void DataFileReader::require_convertible(const NpyColumn& column, ScalarType wanted) const {
  if (!column.scalar)
    fail_at(place_, fmt::format("the file holds {}, which OpenCL has no type for", column.dtype),
            "Save numbers of at most 64 bits.");
  if (wanted == ScalarType::f16 && *column.scalar != wanted && size_of(*column.scalar) == 2) {
    fail_at(place_,
            fmt::format("the file holds {}, which may be numbers or the bits of halves", column.dtype),
            "Save float16. For bits, that is array.view(numpy.float16).");
  }
  // 255 is white in a uchar, and nearly black in a ushort.
  if (is_normalized_ && *column.scalar != wanted &&
      (is_floating(*column.scalar) || size_of(*column.scalar) <= 2)) {
    fail_at(place_,
            fmt::format("the file holds {}, and this normalized image holds integers of another scale",
                        column.dtype),
            fmt::format("Save the pixels as they are in memory, as {}.", npy_name(wanted)));
  }
}

void DataFileReader::refuse_count(std::size_t values, std::size_t count, const StructField& field) const {
  const bool has_the_bytes = header_->count * header_->item_bytes == count * type_.size() &&
                             header_->columns.front().scalar != field.type.scalar;
  fail_at(place_,
          fmt::format("the file holds {} values{} in shape ({}), and {} of {} need {}", values,
                      field.name.empty() ? "" : " of " + field.name, fmt::join(header_->shape, ", "), count,
                      type_.name(), count * field.length * field.type.lanes),
          has_the_bytes
              ? fmt::format("Its {} has as many bytes: give the argument that type, and count in it.",
                            header_->columns.front().dtype)
              : "Correct the argument's count or the sizes, or name the file that was meant.");
}

Bytes DataFileReader::items_in_order() const {
  auto items = file_.read(file_.size());
  items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(header_->length));
  const bool wants_fortran = fill_.order == FileFill::Order::fortran;
  if (wants_fortran == header_->fortran_order || !order_matters(*header_)) return items;
  auto shape = header_->shape;
  if (header_->fortran_order) std::ranges::reverse(shape);
  return with_axes_reversed(items, shape, header_->item_bytes);
}

Bytes DataFileReader::values_of(const Bytes& items, const NpyColumn& column, ScalarType wanted) const {
  const auto size = size_of(*column.scalar);
  const auto width = column.values * size;
  Bytes values(header_->count * width);
  copy_rows(&items[column.offset], header_->item_bytes, values.data(), width, width, header_->count);
  for (std::size_t at = 0; column.is_big_endian && at < values.size(); at += size)
    std::ranges::reverse(std::span(values).subspan(at, size));
  if (*column.scalar == wanted) return values;
  auto [converted, first_rounded, first_lost] = convert_numbers(values, *column.scalar, wanted);
  const auto changed = first_lost || purpose_ == Purpose::expected ? first_lost : first_rounded;
  if (!changed) return std::move(converted);
  const auto number = number_at(values, *column.scalar, *changed);
  fail_at(
      place_,
      fmt::format("the file holds {}{}, and {} cannot hold its value {} at position {} exactly", column.dtype,
                  column.name.empty() ? "" : " in " + printable(column.name), to_string(ElementType{wanted}),
                  is_floating(*column.scalar) ? fmt::format("{}", static_cast<double>(number))
                                              : fmt::format("{:.0f}", number),
                  *changed),
      fmt::format("Change the argument's type, or make the data as {} from the start.", npy_name(wanted)));
}

Bytes DataFileReader::read() const {
  if (!header_) return file_.read(file_.size());
  auto items = items_in_order();
  const auto& first = header_->columns.front();
  if (!header_->is_structured() && !first.is_big_endian &&
      first.scalar == type_.fields().front().type.scalar && items.size() == count_ * type_.size())
    return items;

  Bytes elements(count_ * type_.size());
  for (const auto& field : type_.fields()) {
    const auto source = source_of(field);
    const auto size = size_of(field.type.scalar);
    const auto row = source.values_in_item() * size;
    Bytes values(header_->count * row);
    std::size_t at = 0;
    for (const auto& column : source.columns) {
      const auto width = column.values * size;
      copy_rows(values_of(items, column, field.type.scalar).data(), width, &values[at], row, width,
                header_->count);
      at += width;
    }
    const auto vectors = count_ * field.length;
    Bytes padded(vectors * field.type.size());
    copy_rows(values.data(), values.size() / vectors, padded.data(), field.type.size(),
              values.size() / vectors, vectors);
    type_.scatter(padded, field, elements);
  }
  return elements;
}

}  // namespace clgauge
