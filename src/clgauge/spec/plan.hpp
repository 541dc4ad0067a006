#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "clgauge/core/element_type.hpp"
#include "clgauge/core/extent.hpp"
#include "clgauge/core/random.hpp"
#include "clgauge/core/scalars.hpp"
#include "clgauge/source/includes.hpp"

// A spec's kernel and arguments with every expression worked out: plain data for the device side.

namespace clgauge {

struct KernelPlan {
  /// Includes are pasted in, and the parameters are among the options.
  Compilation compilation;
  std::filesystem::path file;
  std::string kernel;
};

struct GeometryPlan {
  Extent global;
  /// Empty where the spec leaves it open.
  Extent local;
  bool pad = false;
  /// Empty for none.
  Extent offset{};
};

enum class Access { in, out, inout };

/// How a buffer of partial results becomes one value before it is compared.
enum class Reduction { none, sum, min, max };

struct RandomFill {
  std::optional<ValueRange> range;
};
struct IotaFill {};
struct ConstantFill {
  /// One element.
  Bytes element;
};
struct FileFill {
  std::filesystem::path path;
};
class Formula;
struct FormulaFill {
  /// Of `i`, which counts lanes as iota does.
  std::shared_ptr<const Formula> each;
};
using Fill = std::variant<RandomFill, IotaFill, ConstantFill, FileFill, FormulaFill>;

struct ScalarPlan {
  Bytes value;
  /// Given as bytes, as a struct must be. The argument's type then means nothing.
  bool is_raw = false;
};

/// A pointer into another argument's buffer.
struct AliasPlan {
  std::size_t owner = 0;
  std::size_t offset_bytes = 0;
};

struct NullPlan {};

struct LocalPlan {
  std::size_t count = 0;
};

/// A buffer, or an image.
struct MemoryPlan {
  /// Elements, or pixels.
  std::size_t count = 0;
  /// Empty for a buffer.
  Extent image;
  Access access = Access::inout;
  Fill fill;
  /// A file or a formula.
  std::optional<Fill> expect;
  Reduction reduce = Reduction::none;
};

struct SamplerPlan {
  enum class Addressing { none, clamp_to_edge, clamp, repeat, mirrored_repeat };

  bool normalized = false;
  Addressing addressing = Addressing::clamp_to_edge;
  bool linear = false;
};

struct ArgumentPlan {
  std::string name;
  /// For messages: "saxpy.json:9:5: args[1]".
  std::string place;
  ElementType type;
  std::variant<ScalarPlan, LocalPlan, MemoryPlan, SamplerPlan, AliasPlan, NullPlan> value;
};

}  // namespace clgauge
