#include "clgauge/render/text/markup.hpp"

#include <nlohmann/json.hpp>

#include "clgauge/results/json.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {

std::string xml_text(std::string_view text) {
  std::string escaped;
  // A program's output, or a path, may hold any bytes, and the JSON writer replaces the bad ones.
  for (const char letter : Json::parse(dump_compact(printable(text))).get<std::string>()) {
    escaped += letter == '&'   ? "&amp;"
               : letter == '<' ? "&lt;"
               : letter == '>' ? "&gt;"
               : letter == '"' ? "&quot;"
                               : std::string_view(&letter, 1);
    // XML has no U+FFFE or U+FFFF.
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF")) escaped.back() = '\xBD';
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : xml_text(text)) {
    // GitHub makes links of addresses, even within <code>.
    if (letter == '/' && escaped.ends_with(':')) escaped.insert(escaped.size() - 1, 1, '\\');
    const bool is_markup = std::string_view(R"(\`*_[]|~$!#)").find(letter) != std::string_view::npos;
    if (is_markup || (letter == '.' && escaped.ends_with("www"))) escaped += '\\';
    escaped += letter;
    if (letter == '@') escaped += "<wbr>";
  }
  return escaped;
}

}  // namespace clgauge
