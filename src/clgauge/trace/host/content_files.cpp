#include "clgauge/trace/host/content_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/spec/limits.hpp"
#include "clgauge/spec/npy.hpp"

namespace clgauge {
namespace fs = std::filesystem;

std::size_t captured_element_count(const layer::ArgumentRecord& argument) {
  return (argument.bytes + argument.type.size() - 1) / argument.type.size();
}

std::string ContentFiles::save(const layer::ArgumentRecord& argument, const layer::Content& content) {
  auto name = fmt::format("data/{:016x}.npy", content.key);
  if (saved_.contains(content.key)) return name;
  const auto raw = snapshots_ / layer::content_file_name(content.key, content.process);
  if (size_on_disk(raw) != argument.bytes) throw InputError("its data was not saved in full");
  const auto count = captured_element_count(argument);
  std::vector<std::size_t> shape(argument.image.begin(), argument.image.end());
  std::ranges::reverse(shape);
  if (shape.empty()) shape.push_back(count);
  if (argument.type.lanes > 1) shape.push_back(argument.type.stored_lanes());
  fs::create_directory(specs_ / "data");
  std::ofstream file(specs_ / name, std::ios::binary);
  file << npy_header(argument.type.scalar, shape) << std::ifstream(raw, std::ios::binary).rdbuf()
       << std::string(count * argument.type.size() - argument.bytes, '\0');
  if (!file.flush())
    throw InputError((specs_ / name).string() + " cannot be written: " + last_system_error());
  fs::remove(raw);
  saved_.insert(content.key);
  return name;
}

void ContentFiles::note_replaced(const std::vector<fs::path>& files) {
  std::ranges::copy_if(files, std::inserter(replaced_, replaced_.end()),
                       [](const fs::path& file) { return file.extension() == ".npy"; });
}

void ContentFiles::remove_unused() const {
  auto unused = replaced_;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(specs_, error);
       !unused.empty() && !error && entry != end(entry); entry.increment(error)) {
    if (entry->path().extension() != ".json") continue;
    const auto text = read_start(*entry, max_spec_bytes);
    std::erase_if(unused, [&](const fs::path& file) {
      return text.find((file.parent_path().filename() / file.filename()).string()) != std::string::npos;
    });
  }
  if (error) return;
  for (const auto& file : unused) fs::remove(file, error);
}

}  // namespace clgauge
