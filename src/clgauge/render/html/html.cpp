#include "clgauge/render/html/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "clgauge/core/version.hpp"
#include "clgauge/render/text/markup.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge::page {
namespace {

/// Laying out thousands of rows takes seconds, so the script shows the others on demand.
constexpr std::size_t rows_shown_at_first = 25;
constexpr std::size_t most_table_rows = 50'000;
constexpr std::size_t notices_shown_at_first = 4;

std::string_view asset(std::string_view name) {
  static const std::map<std::string_view, std::string_view> assets{
#include "embedded_assets.inc"
  };
  return assets.at(name);
}

/// Of ASCII letters, digits and hyphens alone, whatever the title holds.
class FileNamer {
 public:
  std::string name(const Chart& chart) {
    auto words = lower_case(chart.heading.title.substr(0, 80));
    std::ranges::replace_if(
        words, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
    auto stem = joined(split(words, " "), "-");
    if (stem.empty()) stem = "chart";
    auto name = stem + ".svg";
    for (int use = 2; !used_.insert(name).second; ++use) name = fmt::format("{}-{}.svg", stem, use);
    return name;
  }

 private:
  std::set<std::string> used_;
};

std::string svg_element(const Chart& chart, std::string_view style) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(role="img" aria-label="{2}">{3}<rect width="{0}" height="{1}" rx="8" class="paper"/>{4}</svg>)",
      static_cast<int>(chart.width), chart.height,
      xml_text(joined({chart.heading.title, chart.heading.subject}, ": ")), style, chart.svg);
}

/// Nothing if there is no text.
std::string element(std::string_view tag, std::string_view classes, std::string_view text) {
  if (text.empty()) return {};
  return fmt::format("<{0}{1}>{2}</{0}>", tag, classes.empty() ? "" : fmt::format(R"( class="{}")", classes),
                     xml_text(text));
}

std::string figure_html(const Chart& chart, const std::string& file_name) {
  return fmt::format(
      R"(<figure class="{}"><button type="button" data-file="{}" title="Save this chart as SVG">SVG</button>)"
      "<div>{}</div>{}</figure>\n",
      chart.width == Width::full   ? "full"
      : chart.width == Width::half ? "half"
                                   : "third",
      file_name, svg_element(chart, ""), element("figcaption", "", chart.heading.caption));
}

/// From this many letters on, a name gets a wider column.
constexpr std::size_t long_name = 70;

std::string_view column_class(const DataTable::Column& column) {
  constexpr std::array classes{"name", "word", "number", "prose", "code"};
  return classes.at(static_cast<std::size_t>(column.holds));
}

std::string cell_text(const Cell& cell, const DataTable::Column& column) {
  constexpr std::size_t longest_unbroken = 28;
  if (cell.text.empty()) return {};
  const bool may_wrap = column.holds == DataTable::Holds::name && cell.text.size() > longest_unbroken;
  std::string html;
  for (const char letter : xml_text(cell.text))
    html += may_wrap && letter == '/' ? "/<wbr>" : std::string_view(&letter, 1);
  return html;
}

std::string cell_html(const Cell& cell, const DataTable::Column& column) {
  const bool has_order = cell.order && std::isfinite(*cell.order);
  return fmt::format(
      R"(<td class="{}"{}>{}{}</td>)",
      joined({std::string(column_class(column)), cell.colour, cell.text.size() >= long_name ? "long" : ""},
             " "),
      has_order ? fmt::format(R"( data-order="{:.9g}")", *cell.order) : "", cell_text(cell, column),
      cell.svg);
}

std::string table_id(std::size_t section, std::size_t table) {
  return fmt::format("table-{}-{}", section, table + 1);
}

std::string table_html(const DataTable& table, const std::string& id) {
  if (table.rows.empty()) return {};
  std::vector<std::size_t> columns;
  std::string head;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_filled = [i](const auto& row) {
      return i < row.size() && !(row[i].text + row[i].svg).empty();
    };
    if (std::ranges::none_of(table.rows, is_filled)) continue;
    columns.push_back(i);
    head += fmt::format(R"(<th scope="col" class="{}"><button type="button">{}</button></th>)",
                        column_class(table.columns[i]), xml_text(table.columns[i].title));
  }
  std::string body;
  for (std::size_t i = 0; i < std::min(table.rows.size(), most_table_rows); ++i) {
    const auto& row = table.rows[i];
    body += i < rows_shown_at_first ? "<tr>" : "<tr hidden>";
    for (const auto column : columns)
      body += cell_html(column < row.size() ? row[column] : Cell(), table.columns[column]);
    body += "</tr>\n";
  }
  const auto cut = table.rows.size() > most_table_rows
                       ? fmt::format(" (the first {} of {})", most_table_rows, table.rows.size())
                       : "";
  return fmt::format(
      R"(<div class="table" id="{4}"><div class="bar"><h3>{0}{1}</h3><output></output>)"
      R"(<input type="search" placeholder="Filter" aria-label="Filter {0}"></div>)"
      R"(<div class="scroll"><table><thead><tr>{2}</tr></thead><tbody>{3}</tbody></table></div>)"
      R"(<button type="button" class="more" hidden></button></div>)",
      xml_text(table.title), cut, head, body, id);
}

std::string notices_html(const std::vector<std::string>& notices) {
  if (notices.empty()) return {};
  std::string items;
  for (const auto& notice : notices) items += element("li", "", notice);
  if (notices.size() <= notices_shown_at_first)
    return fmt::format(R"(<div class="notices"><ul>{}</ul></div>)", items);
  return fmt::format(R"(<details class="notices"><summary>{} notices</summary><ul>{}</ul></details>)",
                     notices.size(), items);
}

std::string section_html(const Section& section, std::size_t number, FileNamer& namer) {
  std::string tiles;
  for (const auto& [label, value, detail, colour] : section.tiles)
    tiles += "<div>" + element("dt", "", label) + element("dd", "value " + colour, value) +
             element("dd", "", detail) + "</div>";
  auto html = fmt::format(R"(<section id="section-{}">{}{}<dl class="tiles">{}</dl>{}<div class="charts">)",
                          number, element("h2", "", section.title), element("p", "summary", section.summary),
                          tiles, notices_html(section.notices));
  for (const auto& chart : section.charts) html += figure_html(chart, namer.name(chart));
  html += "</div>";
  for (std::size_t i = 0; i < section.tables.size(); ++i)
    html += table_html(section.tables[i], table_id(number, i));
  return html + "</section>\n";
}

/// To the sections; if there is only one, to its tables, which come after all its charts.
std::string links_html(const std::vector<Section>& sections) {
  std::string links;
  const auto link = [&](const std::string& id, const std::string& text) {
    links += fmt::format(R"(<a href="#{}">{}</a>)", id, xml_text(text));
  };
  if (sections.size() > 1) {
    for (std::size_t i = 0; i < sections.size(); ++i)
      link(fmt::format("section-{}", i + 1), sections[i].title);
    return links;
  }
  const auto& tables = sections.at(0).tables;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (!tables[i].rows.empty()) link(table_id(1, i), tables[i].title);
  }
  return links;
}

}  // namespace

std::string page_as_html(const std::vector<Section>& sections) {
  std::string body;
  FileNamer namer;
  for (std::size_t i = 0; i < sections.size(); ++i) body += section_html(sections[i], i + 1, namer);
  return fmt::format(fmt::runtime(asset("page.html")), fmt::arg("title", xml_text(sections.at(0).title)),
                     fmt::arg("version", version()), fmt::arg("page_style", asset("page.css")),
                     fmt::arg("chart_style", asset("chart.css")), fmt::arg("links", links_html(sections)),
                     fmt::arg("sections", body), fmt::arg("script", asset("page.js")));
}

std::vector<ChartFile> charts_as_files(const std::vector<Section>& sections) {
  const auto style = fmt::format("<style>{}</style>", asset("chart.css"));
  std::vector<ChartFile> files;
  FileNamer namer;
  for (const auto& section : sections) {
    for (const auto& chart : section.charts)
      files.push_back({namer.name(chart), svg_element(chart, style) + '\n'});
  }
  return files;
}

}  // namespace clgauge::page
