#pragma once

#include "clgauge/source/includes.hpp"
#include "clgauge/trace/layer/driver.hpp"
#include "clgauge/trace/layer/process.hpp"

namespace clgauge::layer {

struct Program {
  /// Of the source or binary, and the options; where sources are needed, of the headers too.
  Key key = 0;
  /// With the headers pasted in. Only where sources are needed.
  Compilation compilation{};
  /// Why there is no source, if there is none.
  std::string obstacle{};
};

std::shared_ptr<const Program> find_program(cl_program handle);

}  // namespace clgauge::layer
