#include "clgauge/source/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

#include "clgauge/core/error.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

/// Gives the code of each line in turn, following block comments from one line to the next.
class CommentStripper {
 public:
  bool in_comment() const { return in_comment_; }

  std::string strip(std::string_view line) {
    std::string code;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const auto pair = line.substr(i, 2);
      if (quote == 0 && pair == (in_comment_ ? "*/" : "/*")) {
        in_comment_ = !in_comment_;
        ++i;
      } else if (!in_comment_) {
        if (quote == 0 && pair == "//") break;
        code += line[i];
        if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
          quote = line[i];
        } else if (line[i] == quote) {
          quote = 0;
        } else if (quote != 0 && line[i] == '\\') {
          code += line.substr(++i, 1);
        }
      }
    }
    return trim(code);
  }

 private:
  bool in_comment_ = false;
};

/// What follows `#word` in a line of code.
std::optional<std::string> directive(const std::string& code, std::string_view word) {
  if (!code.starts_with('#')) return std::nullopt;
  const auto rest = trim(code.substr(1));
  return rest.starts_with(word) ? std::optional(trim(rest.substr(word.size()))) : std::nullopt;
}

class Inliner {
 public:
  explicit Inliner(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  std::string take_text() { return std::move(text_); }

  void paste(const Source& source) {
    std::error_code ignored;
    const auto identity = fs::weakly_canonical(source.name, ignored);
    // A header that includes itself relies on its guard, so the inner copy would be empty.
    if (std::ranges::find(open_files_, identity) != open_files_.end()) return;
    open_files_.push_back(identity);
    mark_line(source, 1);
    std::istringstream lines(source.text.substr(source.text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    CommentStripper comments;
    bool guarded = false;
    std::size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      const bool began_in_comment = comments.in_comment();
      const auto code = comments.strip(line);
      const auto header = find_header(directive(code, "include").value_or(""), source.name.parent_path());
      const bool once = !guarded && directive(code, "pragma") == "once";
      check_limits(source, number);
      if (!header && !once) {
        text_ += line + '\n';
        if (!comments.in_comment()) paste_for_the_record(code, source, number);
        // A skipped branch skips the marks inside it too.
        if (has_pasted_ && ends_branch(code) && !comments.in_comment()) mark_line(source, number + 1);
        continue;
      }
      if (began_in_comment) text_ += "*/\n";
      if (header) paste(Source::from_file(*header));
      if (once) open_guard(identity);
      guarded = guarded || once;
      has_pasted_ = true;
      mark_line(source, number + 1);
      if (comments.in_comment()) text_ += "/*";
    }
    if (guarded) text_ += "#endif\n";
    open_files_.pop_back();
  }

 private:
  static bool ends_branch(const std::string& code) {
    return !code.ends_with('\\') && (directive(code, "endif") || directive(code, "el"));
  }

  // A header that is not found stays for the compiler: it may be built in, or in a branch not taken.
  std::optional<fs::path> find_header(const std::string& operand, const fs::path& own_folder) const {
    if (operand.size() < 3 || (operand.front() != '"' && operand.front() != '<')) return std::nullopt;
    auto folders = folders_;
    folders.insert(operand.front() == '"' ? folders.begin() : folders.end(), own_folder);
    folders.emplace_back();  // Drivers also look in the working folder.
    for (const auto& folder : folders) {
      std::error_code ignored;
      auto path = folder / operand.substr(1, operand.size() - 2);
      if (fs::is_regular_file(path, ignored)) return path;
    }
    return std::nullopt;
  }

  // `#include MACRO` is the driver's to follow. A dead copy of the header that a macro names makes the text,
  // and so every cache's key, change when that header does.
  void paste_for_the_record(const std::string& code, const Source& source, std::size_t line) {
    const auto definition = directive(code, "define").value_or("");
    if (!definition.ends_with(".h\"") && !definition.ends_with(".cl\"")) return;
    const auto header = find_header(definition.substr(definition.find('"')), source.name.parent_path());
    if (!header) return;
    text_ += "#if 0\n";
    paste(Source::from_file(*header));
    text_ += "#endif\n";
    has_pasted_ = true;
    mark_line(source, line + 1);
  }

  void check_limits(const Source& source, std::size_t line) const {
    if (open_files_.size() <= max_include_depth && text_.size() <= max_source_bytes) return;
    throw InputError(
        fmt::format("{}:{}: includes nest more than {} deep or add up to more than {} MiB. "
                    "Include each header from fewer places.",
                    source.name.string(), line, max_include_depth, max_source_bytes >> 20U));
  }

  void open_guard(const fs::path& identity) {
    const auto number = guards_.try_emplace(identity, guards_.size()).first->second;
    text_ += fmt::format("#ifndef CLGAUGE_ONCE_{0}\n#define CLGAUGE_ONCE_{0}\n", number);
  }

  void mark_line(const Source& source, std::size_t line) {
    std::ostringstream name;
    name << std::quoted(printable(source.name.string()));
    text_ += fmt::format("#line {} {}\n", line, name.str());
  }

  std::vector<fs::path> folders_;
  std::vector<fs::path> open_files_;
  std::map<fs::path, std::size_t> guards_;
  std::string text_;
  bool has_pasted_ = false;
};

}  // namespace

Compilation inline_includes(const Source& source, std::string_view options, const fs::path& base) {
  std::vector<fs::path> folders;
  std::string kept;
  std::istringstream words{std::string(options)};
  while (words >> std::ws && !words.eof()) {
    std::string word;
    if (!options.substr(static_cast<std::size_t>(words.tellg())).starts_with("-I")) {
      words >> word;
      kept += word + ' ';
      continue;
    }
    words.ignore(2) >> std::quoted(word);
    folders.push_back(base / word);
    // `#include MACRO` is beyond us, so the driver still gets the folders that it can take.
    if (folders.back().string().find(' ') == std::string::npos) kept += "-I " + folders.back().string() + ' ';
  }
  Inliner inliner(std::move(folders));
  inliner.paste(source);
  return {inliner.take_text(), trim(kept)};
}

}  // namespace clgauge
