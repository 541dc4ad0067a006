#include "clgauge/render/html/text_width.hpp"

#include "clgauge/text/strings.hpp"

namespace clgauge::page {
namespace {

/// After DejaVu Sans and Verdana. A letter of several bytes counts at its first.
double byte_width(char byte) {
  const auto is_among = [byte](std::string_view letters) {
    return letters.find(byte) != std::string_view::npos;
  };
  const auto code = static_cast<unsigned char>(byte);
  double ems = 0.64;
  if (code >= 0x80) {
    ems = !starts_character(byte) ? 0 : code >= 0xF0 ? 1.35 : code >= 0xE0 ? 1.05 : 0.85;
  } else if (is_among(" ijlI.,:;'|/\\")) {
    ems = 0.34;
  } else if (is_among("frt()[]-!\"")) {
    ems = 0.43;
  } else if (is_among("mwMW%@")) {
    ems = 1;
  } else if (is_among("<>=+#&^~")) {
    ems = 0.84;
  } else if (byte >= 'A' && byte <= 'Z') {
    ems = is_among("DGHNOQU") ? 0.79 : 0.7;
  }
  return ems * font_size;
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) width += byte_width(byte);
  return width;
}

std::string fitted(std::string_view text, double room) {
  if (text_width(text) <= room + 0.01) return std::string(text);
  constexpr std::string_view ellipsis = "…";
  room -= text_width(ellipsis);
  std::size_t head = 0;
  for (double used = 0; head < text.size() && (used += byte_width(text[head])) <= room / 2;) ++head;
  room -= text_width(text.substr(0, head));
  auto tail = text.size();
  while (tail > head && (room -= byte_width(text[tail - 1])) >= 0) --tail;
  while (tail < text.size() && !starts_character(text[tail])) ++tail;
  return std::string(text.substr(0, head)).append(ellipsis).append(text.substr(tail));
}

}  // namespace clgauge::page
