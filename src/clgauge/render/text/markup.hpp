#pragma once

#include <string>
#include <string_view>

// Other people's text, on one line and in valid UTF-8, so that it stays text.

namespace clgauge {

/// For an element or a quoted attribute, of XML or HTML.
std::string xml_text(std::string_view text);
/// For a paragraph or a table's cell.
std::string markdown_text(std::string_view text);

}  // namespace clgauge
