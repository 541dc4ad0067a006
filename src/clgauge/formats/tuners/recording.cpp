#include "clgauge/formats/tuners/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/expr/error.hpp"
#include "clgauge/formats/gzip/gzip_file.hpp"
#include "clgauge/formats/recorded_text.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/formats/tuners/foreign_results.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kinds_of_recording =
    "Give a Kernel Tuner cache, a T4 file, or a file that clgauge tune wrote.";

/// Takes each entry from the parser as soon as it is whole. So a cut costs one entry at most, and a large
/// file is never held as a tree.
class RecordingParser {
 public:
  explicit RecordingParser(std::string file) : file_(std::move(file)) {}

  /// Nothing for a tune file.
  std::optional<Tuning> parse(const std::string& text) {
    try {
      std::ignore =
          Json::parse(text, [this](int depth, auto event, Json& value) { return take(depth, event, value); });
    } catch (const IsTuneFile&) {
      return std::nullopt;
    } catch (const Json::parse_error& error) {
      forgive_only_a_cut(text, error);
    } catch (const Json::exception& error) {
      refuse("", error);
    }
    if (entries_.empty())
      throw InputError(fmt::format("{}: holds no results. {}", file_, kinds_of_recording));
    std::size_t position = 0;
    try {
      auto tuning = is_cache_ ? cache_heading(heading_) : Tuning();
      for (; position < entries_.size(); ++position) {
        const auto entry = Json::from_cbor(std::exchange(entries_[position], {}));
        tuning.trials.push_back(is_cache_ ? cache_trial(entry, heading_) : t4_trial(entry, heading_));
      }
      return tuning;
    } catch (const std::exception& error) {
      refuse(fmt::format("{}[{}]: ", is_cache_ ? "cache" : "results", position), error);
    }
  }

 private:
  struct IsTuneFile : std::exception {};

  /// Whether the parser should keep the value.
  bool take(int depth, Json::parse_event_t event, Json& value) {
    using Event = Json::parse_event_t;
    if (depth > max_tune_file_nesting)
      throw InputError(
          fmt::format("{}: nests more than {} deep. {}", file_, max_tune_file_nesting, kinds_of_recording));
    if (depth == 1 && event == Event::key) {
      section_ = value;
      if (section_ == "tunings") throw IsTuneFile();
      is_cache_ = is_cache_ || section_ == "cache";
    } else if (depth == 2 && event == Event::object_end) {
      // What is needed to read it may come later in the file.
      if (section_ == "cache" || section_ == "results") entries_.push_back(Json::to_cbor(value));
      return false;
    } else if (depth == 1 && event != Event::object_start && event != Event::array_start) {
      heading_[section_] = value;
    }
    return true;
  }

  /// Kernel Tuner appends to its cache, and closes the brackets only at the end of a run.
  void forgive_only_a_cut(std::string_view text, const Json::parse_error& error) const {
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    // A cut may leave half a word, as of NaN, where the parser stops short of the end.
    if (!is_cache_ || text.find('}', error.byte - 1) != std::string_view::npos) {
      throw InputError(fmt::format("{}:{}: is not valid JSON in UTF-8: {}. {}", file_, line,
                                   expr::excerpt(syntax_cause_of(error)), kinds_of_recording));
    }
    print_notice(fmt::format("warning: {}:{}: the cache was cut off. Whole entries before that: {}.", file_,
                             line, entries_.size()));
  }

  [[noreturn]] void refuse(const std::string& place, const std::exception& error) const {
    throw InputError(
        fmt::format("{}: {}{}. {}", file_, place, printable(cause_of(error)), kinds_of_recording));
  }

  std::string file_;
  std::string section_;
  bool is_cache_ = false;
  /// All but the entries.
  Json heading_ = Json::object();
  std::vector<std::vector<std::uint8_t>> entries_;
};

}  // namespace

std::vector<Tuning> read_recording(const std::filesystem::path& path) {
  const auto text =
      read_plain_or_gzip(path, max_tune_file_bytes, "a recorded search. Check that it is the right file");
  // Python writes a bare NaN, as Google Benchmark does.
  auto tuning = RecordingParser(path.string()).parse(mend_benchmark_json(text));
  if (!tuning) return parse_tune_file(text, path);
  const auto name = path.filename().string();
  if (tuning->name.empty()) tuning->name = tuning->kernel = name.substr(0, name.find('.', 1));
  return {std::move(*tuning)};
}

}  // namespace clgauge
