#include "clgauge/report/saved_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/core/text.hpp"
#include "clgauge/results/tune_file.hpp"

namespace clgauge {

void read_or_refuse(const std::string& file, std::string_view writer,
                    const std::function<void(std::string& place)>& read) {
  std::string place;
  try {
    read(place);
  } catch (const std::exception& error) {
    const auto cause = cause_of(error);
    // nlohmann's messages may end with a token of any length.
    throw InputError(fmt::format("{}: {}{:.200}. Give a file that clgauge {} wrote.", file, place,
                                 printable(cause.substr(0, cause.find("; last read"))), writer));
  }
}

void require_first_version(const Json& json) {
  if (json.at("format_version") == 1) return;
  throw Error(fmt::format("its format_version is {}, not the number 1; a later clgauge may read it",
                          dump_compact(json.at("format_version"))));
}

void for_each_in(const Json& json, const char* key, std::string& place,
                 const std::function<void(const Json&)>& read) {
  place = fmt::format("{}: ", key);
  std::size_t index = 0;
  for (const auto& entry : json.at(key).get_ref<const Json::array_t&>()) {
    place = fmt::format("{}[{}]: ", key, index++);
    read(entry);
  }
}

}  // namespace clgauge
