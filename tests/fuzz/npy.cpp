#include "clgauge/spec/data.hpp"
#include "support/scratch.hpp"
#include "targets.hpp"

namespace clgauge::fuzz {

// The file is offered to several arguments, since one that does not fit is refused at the header.
void npy(std::string_view input) {
  static const test::Scratch scratch;
  MemoryPlan memory;
  memory.fill = FileFill{scratch.write("a.npy", input)};
  for (const auto& [type, count] : {std::pair{"float", 6}, {"float3", 2}, {"uchar", 24}}) {
    memory.count = count;
    const ArgumentPlan argument{"a", "args[0]", parse_element_type(type).value(), memory};
    try {
      require(initial_data(argument, 0).size() == memory.count * argument.type.size(),
              "the data is not of the buffer's size");
    } catch (const InputError& error) {
      require(std::string_view(error.what()).starts_with(argument.place), "an error lacks its place");
    }
  }
}

}  // namespace clgauge::fuzz
