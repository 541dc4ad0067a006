#include "clgauge/source/group_dependence.hpp"

#include <algorithm>
#include <array>

#include "clgauge/source/source_outline.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// Drops get_group_id(d) * get_local_size(d) + get_local_id(d) where it stands alone: that is the global id.
Tokens without_spelled_out_global_ids(Tokens tokens) {
  for (const auto* const axis : {"0", "1", "2"}) {
    const auto call = [&](const char* what) { return std::string("get_") + what + " ( " + axis + " ) "; };
    for (const auto& product :
         {call("group_id") + "* " + call("local_size"), call("local_size") + "* " + call("group_id")}) {
      for (const auto& sum : {product + "+ " + call("local_id"), call("local_id") + "+ " + product}) {
        const auto idiom = split("= " + sum + ";", " ");
        while (const auto found = std::ranges::search(tokens, idiom))
          tokens.erase(found.begin(), found.end());
      }
    }
  }
  return tokens;
}

bool reveals_the_group(std::string_view word) {
  constexpr std::array starts{
      "get_local_",       "get_group_id",      "get_num_groups",   "get_enqueued_",   "get_sub_group_",
      "get_num_sub_",     "get_max_sub_group", "sub_group_",       "intel_sub_group", "work_group_",
      "async_work_group", "enqueue_kernel",    "__builtin_amdgcn", "__nvvm_",         "__asm"};
  if (word == "work_group_size_hint") return false;
  return word == "barrier" || word == "asm" ||
         std::ranges::any_of(starts, [&](const char* start) { return word.starts_with(start); });
}

}  // namespace

std::string find_group_dependence(const Compilation& compilation, const std::string& kernel) {
  const SourceOutline outline(compilation);
  const auto code = without_spelled_out_global_ids(outline.reachable_from(kernel));
  const auto has = [&](const char* word) { return std::ranges::find(code, word) != code.end(); };
  if (has("reqd_work_group_size")) return "it has a reqd_work_group_size";
  if (has("local") || has("__local")) return "it uses local memory, which a work-group shares";
  if (const auto word = std::ranges::find_if(code, reveals_the_group); word != code.end())
    return "it uses " + *word + ", so its result may depend on the work-group";
  if (outline.includes_through_a_macro()) return "it includes a header through a macro, which hides its code";
  return {};
}

}  // namespace clgauge
