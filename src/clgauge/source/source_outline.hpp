#pragma once

#include <map>
#include <string>
#include <vector>

#include "clgauge/source/includes.hpp"

namespace clgauge {

using Tokens = std::vector<std::string>;

/// The functions and macros of OpenCL C text, without preprocessing it.
class SourceOutline {
 public:
  explicit SourceOutline(const Compilation& compilation);

  /// The function with all that it names, and so on. Code that cannot be told apart is all included.
  Tokens reachable_from(const std::string& function) const;
  bool includes_through_a_macro() const { return includes_through_a_macro_; }

 private:
  void read_line(Tokens line);
  void read_options(const std::string& options);
  void find_functions();
  void add_declaration(const Tokens& tokens, std::size_t body);

  Tokens code_;
  /// Several definitions of one name are joined.
  std::map<std::string, Tokens> macros_;
  std::map<std::string, Tokens> functions_;
  /// Types, variables, and functions whose names come from macros.
  Tokens unnamed_;
  bool has_unmatched_braces_ = false;
  bool includes_through_a_macro_ = false;
};

}  // namespace clgauge
