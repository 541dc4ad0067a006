#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "clgauge/core/error.hpp"

namespace clgauge::expr {

/// Keeps cause and remedy apart, so that each caller can add what it knows between them.
class ExpressionError : public InputError {
 public:
  ExpressionError(const std::string& cause, const std::string& remedy)
      : InputError(cause + ". " + remedy), cause_length_(cause.size()) {}

  std::string cause() const { return {what(), cause_length_}; }
  std::string remedy() const { return what() + cause_length_ + 2; }

  /// The same error, with the column of byte `offset` in `text`.
  ExpressionError at(std::string_view text, std::size_t offset) const;

 private:
  std::size_t cause_length_;
};

/// `text` on one line, cut down to the part around `offset` if it is long.
std::string excerpt(std::string_view text, std::size_t offset = 0);

}  // namespace clgauge::expr
