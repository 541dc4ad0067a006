#include "clgauge/trace/host/recipe.hpp"

#include <algorithm>
#include <map>

#include "clgauge/expr/lexer.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/spec/limits.hpp"

namespace clgauge {

Recipe::Recipe(std::string text, std::string file, bool is_shipped)
    : text_(std::move(text)),
      file_(std::move(file)),
      document_(parse_document(text_, file_)),
      is_shipped_(is_shipped) {
  const auto keys = root();
  keys.allow_only({"kernel", "parameters", "constraints", "global", "local", "pad", "args", "may_differ",
                   "rtol", "atol", "note"});
  const auto kernel = keys.require("kernel", "the name of the program's kernel");
  if (kernel.one_or_more().empty()) kernel.fail("the list is empty", "Name a kernel.");
  for (const auto& name : kernel.one_or_more()) name.text();
  for (const auto& parameter :
       keys.require("parameters", "each macro's name, with the values to try").members()) {
    if (!expr::is_name(parameter.key()))
      parameter.fail_key("this is not a valid name", "Give the name of a macro, without -D.");
  }
  for (const auto* const list : {"constraints", "may_differ"}) {
    if (const auto field = keys.find(list)) field->items();
  }
  if (const auto arguments = keys.find("args")) arguments->members();
  if (const auto pad = keys.find("pad")) pad->boolean();
}

bool Recipe::is_for(const std::string& kernel) const {
  return std::ranges::count(root().find("kernel")->one_or_more(), kernel, &Field::text) > 0;
}

std::vector<Recipe> load_recipes(const std::vector<std::string>& files) {
  const std::map<std::string, std::string> shipped{
#include "embedded_recipes.inc"
  };
  std::vector<Recipe> recipes;
  recipes.reserve(files.size() + shipped.size());
  for (const auto& file : files) recipes.emplace_back(read_text(file, max_spec_bytes), file, false);
  for (const auto& [name, text] : shipped) recipes.emplace_back(text, name, true);
  return recipes;
}

}  // namespace clgauge
