#include "clgauge/measure/infer_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "clgauge/expr/lexer.hpp"
#include "clgauge/opencl/program_cache.hpp"
#include "clgauge/results/json.hpp"
#include "clgauge/spec/variables.hpp"
#include "clgauge/spec/workload.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Words and single marks, without comments.
std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const auto rest = text.substr(at);
    auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_letter) - rest.begin());
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      const std::string_view end = rest[1] == '/' ? "\n" : "*/";
      length = std::min(rest.find(end, 2), rest.size()) + end.size();
    } else if (std::isspace(static_cast<unsigned char>(rest.front())) == 0) {
      tokens.emplace_back(rest.substr(0, std::max<std::size_t>(length, 1)));
    }
    at += std::max<std::size_t>(length, 1);
  }
  return tokens;
}

// The driver could tell us, but only after a build, and the build needs to know which names are macros.
std::set<std::string> macro_candidates(const std::string& source) {
  const auto tokens = tokens_of(source);
  std::set<std::string> names(tokens.begin(), tokens.end());
  bool in_heading = false;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const auto& before = tokens[i - 1];
    in_heading = (in_heading && before != "{") || before == "kernel" || before == "__kernel";
    const bool is_declared =
        (before == "*" || is_word_letter(before.front())) && (tokens[i + 1] == "," || tokens[i + 1] == ")");
    const bool is_variable = parse_element_type(before) || before == "size_t";
    if ((in_heading && is_declared) || is_variable) names.erase(tokens[i]);
  }
  return names;
}

Json number_or_text(const std::string& text) {
  auto number = Json::parse(text, nullptr, false);
  return number.is_number() ? number : Json(trim(text));
}

Json assigned_values(const std::string& text, bool words_are_values) {
  if (text.find_first_of("([") != std::string::npos) return text;
  auto values = Json::array();
  for (const auto& piece : split(text, ",")) values.push_back(number_or_text(piece));
  const bool keep_list =
      values.size() != 1 || (words_are_values && std::ranges::all_of(text, is_word_letter));
  return keep_list ? values : values.front();
}

Json expression_list(const std::vector<std::string>& expressions) {
  auto list = Json::array();
  for (const auto& expression : expressions) list.push_back(number_or_text(expression));
  return list;
}

std::string product_of(const std::vector<std::string>& factors) {
  std::vector<std::string> terms;
  terms.reserve(factors.size());
  for (const auto& factor : factors) {
    terms.push_back(factors.size() == 1 || std::ranges::all_of(factor, is_word_letter) ? factor
                                                                                       : '(' + factor + ')');
  }
  return fmt::format("{}", fmt::join(terms, " * "));
}

class Inference {
 public:
  Inference(const std::filesystem::path& file, const KernelHints& hints) : file_(file), hints_(hints) {
    if (hints.global.empty())
      fail("a kernel with no spec needs its number of work-items", "Give --global N, or --global W,H.");
    spec_ = {{"source", file.string()},      {"kernel", "unknown"},
             {"options", hints.options},     {"sizes", Json::object()},
             {"parameters", Json::object()}, {"global", expression_list(hints.global)}};
    if (!hints.local.empty()) spec_["local"] = expression_list(hints.local);
    if (hints.pad) spec_["pad"] = true;
    spec_["args"] = Json::array();
    const auto macros = macro_candidates(inline_includes(Source::from_file(file), hints.options).text);
    for (const auto& assignment : hints.assignments) {
      const auto equals = assignment.find('=');
      if (equals == std::string::npos)
        throw InputError("--set " + assignment + ": there is no '='. Write NAME=VALUE.");
      const auto name = trim(assignment.substr(0, equals));
      const auto values = assigned_values(assignment.substr(equals + 1), macros.contains(name));
      if (macros.contains(name)) {
        spec_["parameters"][name] = values;
      } else if (expr::is_name(name) && std::ranges::count(launch_names(), name) == 0) {
        spec_["sizes"][name] = values;
      } else {
        unnameable_[name] = values;
      }
    }
  }

  std::string finish(const Session& session) {
    const auto workload = parse_workloads(dump_readable(spec_), inferred_spec_name(file_)).front();
    auto& cache = program_cache(session);
    const auto program =
        cache.program(workload.kernel(workload.space().first(), Role::candidate).compilation, file_);
    const auto& signature =
        cache.kernel(program, choose_kernel(kernel_names(program)), file_.string())->signature;
    spec_["kernel"] = signature.kernel;
    for (const auto& parameter : signature.parameters) {
      if (!parameter) fail("the driver does not describe the kernel's arguments", "Write a spec.");
      spec_["args"].push_back(describe_parameter(*parameter));
    }
    require_sizes_used(signature);
    for (const auto* const key : {"options", "sizes", "parameters"}) {
      if (spec_[key].is_string() ? hints_.options.empty() : spec_[key].empty()) spec_.erase(key);
    }
    return dump_readable(spec_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause, const std::string& remedy) const {
    throw InputError(fmt::format("{}: {}. {}", file_.string(), cause, remedy));
  }

  std::string choose_kernel(const std::vector<std::string>& names) const {
    if (!hints_.kernel.empty()) return hints_.kernel;
    if (names.empty()) fail("has no kernel", "If a macro hides it, define that with --set NAME=VALUE.");
    if (names.size() > 1)
      fail(fmt::format("has the kernels {}", fmt::join(names, ", ")), "Choose one with --kernel.");
    return names.front();
  }

  Json describe_parameter(const KernelParameter& parameter) {
    const auto& name = parameter.name;
    if (parameter.kind == Argument::Kind::sampler) return {{"name", name}, {"type", "sampler"}};
    if (!parameter.type) {
      fail(fmt::format("argument '{}' has type {}, whose contents cannot be inferred", name,
                       parameter.type_name),
           "Write a spec, which states each argument's type.");
    }
    const auto given = spec_["sizes"].contains(name) ? Json(name) : unnameable_.value(name, Json());
    Json argument{{"name", name}, {"type", to_string(*parameter.type)}};
    if (parameter.kind == Argument::Kind::buffer) {
      argument["count"] = given.is_null() ? number_or_text(product_of(hints_.global)) : given;
      argument["access"] = parameter.writable ? "inout" : "in";
    } else if (parameter.kind == Argument::Kind::local_memory) {
      argument["local"] = given.is_null() ? Json("local_size") : given;
    } else if (!given.is_null() || is_floating(parameter.type->scalar)) {
      argument["value"] = given.is_null() ? Json(1.0) : given;
    } else {
      // An integer is likely a bound, and a wrong guess would run past a buffer.
      fail(fmt::format("argument '{}' has no value", name),
           fmt::format("Give one with --set {}=VALUE.", name));
    }
    return argument;
  }

  void require_sizes_used(const Signature& signature) const {
    auto mentions = fmt::format("{} {}", fmt::join(hints_.global, " "), fmt::join(hints_.local, " "));
    for (const auto& assignment : hints_.assignments)
      mentions += assignment.substr(assignment.find('=')) + ' ';
    std::vector<std::string> arguments;
    arguments.reserve(signature.parameters.size());
    for (const auto& parameter : signature.parameters) arguments.push_back(parameter->name);
    auto assigned = unnameable_;
    assigned.update(spec_.at("sizes"));
    for (const auto& size : assigned.items()) {
      if (std::ranges::count(arguments, size.key()) + std::ranges::count(tokens_of(mentions), size.key()) > 0)
        continue;
      fail(fmt::format("--set {} names no argument of {}, and no macro in the source", size.key(),
                       signature.kernel),
           suggest(size.key(), arguments));
    }
  }

  const std::filesystem::path& file_;
  const KernelHints& hints_;
  Json spec_;
  /// Values for arguments called "in" or "groups", which no expression may name.
  Json unnameable_ = Json::object();
};

}  // namespace

std::filesystem::path inferred_spec_name(const std::filesystem::path& file) {
  return "spec inferred from " + file.filename().string();
}

std::string infer_spec(const Session& session, const std::filesystem::path& file, const KernelHints& hints) {
  return Inference(file, hints).finish(session);
}

}  // namespace clgauge
