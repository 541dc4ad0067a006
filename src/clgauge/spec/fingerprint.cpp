#include <fmt/format.h>

#include <fstream>
#include <set>

#include "clgauge/spec/spec.hpp"
#include "clgauge/spec/workload.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// FNV-1a. std::hash may differ between builds, and fingerprints are kept in files.
class Fingerprinter {
 public:
  std::uint64_t result() const { return state_; }

  /// With its length, so that "ab", "c" differs from "a", "bc".
  void add_text(std::string_view text) {
    mix(fmt::format("{}:", text.size()));
    mix(text);
  }

  void add_node(const JsonNode& node) {
    add_text(fmt::format("{} {} {}", node.key, node.value.index(), node.children.size()));
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>)
            add_text(fmt::format("{}", value));
        },
        node.value);
    // The items of a list have no keys, and so stay in their order.
    std::set<std::pair<std::string, const JsonNode*>> by_key;
    for (const auto& child : node.children) by_key.emplace(child.key, &child);
    for (const auto& entry : by_key) add_node(*entry.second);
  }

  void add_source(const std::string& text) {
    for (const auto& line : split(text, "\r\n")) {
      // The marks hold the folder.
      if (!line.starts_with("#line ")) add_text(line);
    }
  }

  void add_file(const DataFile& data) {
    std::ifstream file(data.path, std::ios::binary);
    std::string chunk(1U << 16U, '\0');
    while (file) {
      file.read(chunk.data(), std::ssize(chunk));
      add_text({chunk.data(), static_cast<std::size_t>(file.gcount())});
    }
    if (!file.eof())
      fail_at(data.place, data.path.string() + " cannot be read", "Check the path and its permissions.");
  }

 private:
  void mix(std::string_view bytes) {
    for (const char byte : bytes) state_ = (state_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }

  std::uint64_t state_ = 0xCBF29CE484222325;
};

}  // namespace

std::uint64_t Workload::fingerprint() const {
  const std::set<std::string> relevant{"kernel", "options", "global",    "local", "offset",
                                       "pad",    "args",    "reference", "rtol",  "atol"};
  auto document = parse_document(spec_->text, spec_->file.string());
  std::erase_if(document.children, [&](const JsonNode& member) { return !relevant.contains(member.key); });

  Fingerprinter fingerprinter;
  fingerprinter.add_node(document);
  fingerprinter.add_text(to_string(sizes_));
  fingerprinter.add_source(spec_->candidate.compilation.text);
  if (spec_->reference) fingerprinter.add_source(spec_->reference->compilation.text);
  for (const auto& data : spec_->data_files) fingerprinter.add_file(data);
  return fingerprinter.result();
}

}  // namespace clgauge
