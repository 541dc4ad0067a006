#include <gmock/gmock.h>

#include <sstream>

#include "clgauge/opencl/kernel.hpp"
#include "clgauge/opencl/quirks.hpp"
#include "clgauge/source/includes.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clgauge {
namespace {

using test::message_of;
using test::session;
using testing::HasSubstr;

int value_written_by(const Source& source, const std::string& options = {}) {
  const Buffer<int> value(session(), 1);
  launch(Kernel(session(), source, "k", options), 1, value);
  return value.to_vector().front();
}

TEST(Program, IsCachedByTextAndOptions) {
  const auto source = Source::from_text("kernel void k(global int* v) { *v = V; }");
  EXPECT_EQ(session().program(source, "-DV=1")(), session().program(source, "-DV=1")());
  EXPECT_EQ(Kernel(session(), source, "k", "-DV=1").handle()(),
            Kernel(session(), source, "k", "-DV=1").handle()());
  std::istringstream stream(source.text);
  EXPECT_EQ(value_written_by(Source::from_stream(stream), "-DV=2"), 2);
}

TEST(Program, IncludesWorkAsSavedAndEditsAreSeen) {
  const test::Scratch scratch;
  const auto file =
      scratch.write("mes noyaux é/k.cl",
                    "\xEF\xBB\xBF#include \"a.h\" // twice\r\n # include \"a.h\" /* open\r\n*/\r\n"
                    "/*\r\n#include \"broken.h\"\r\n*/\r\n#if 0\r\n#include \"absent.h\"\r\n#endif\r\n"
                    "#include <b.h>\r\nkernel void k(global int* v) { *v = a() + B; }");
  scratch.write("mes noyaux é/a.h", "\xEF\xBB\xBF#pragma once\n#include \"a.h\"\nint a() { return 10; }");
  scratch.write("mes noyaux é/broken.h", "*/ not code");
  const auto options = "-I \"" + (scratch.path() / "my lib").string() + '"';
  scratch.write("my lib/b.h", "#define B 1");
  EXPECT_EQ(value_written_by(Source::from_file(file), options), 11);
  scratch.write("my lib/b.h", "#define B 2");
  EXPECT_EQ(value_written_by(Source::from_file(file), options), 12);
}

TEST(Program, AFailedBuildCarriesItsLogWithTheUsersLines) {
  const test::Scratch scratch;
  scratch.write("a.h", "\n\n\n\n\n\n#error in header\n");
  scratch.write("b.h", "\n\n\n\n");
  const auto file =
      scratch.write("k.cl", "#include \"a.h\"\n#if 0\n#include \"b.h\"\n#endif\n#error in source\n");
  EXPECT_THAT(
      message_of<BuildError>([&] { session().program(Source::from_file(file)); }),
      testing::AllOf(HasSubstr("CL_BUILD_PROGRAM_FAILURE"), HasSubstr("a.h:7:2"), HasSubstr("k.cl:5:2")));
  EXPECT_THAT(with_real_places("<kernel>:9:2: error", inline_includes(Source::from_file(file), "").text),
              testing::EndsWith("/a.h:7:2: error"));
}

TEST(Program, IncludesThatMultiplyAreRefused) {
  const test::Scratch scratch;
  for (int level = 0; level < 40; ++level) {
    const auto include = "#include \"" + std::to_string(level + 1) + ".h\"\n";
    scratch.write(std::to_string(level) + ".h", std::string(20'000, '\n').append(include).append(include));
  }
  EXPECT_THAT(message_of([&] { session().program(Source::from_file(scratch.path() / "0.h")); }),
              HasSubstr("more than 16 MiB"));
}

TEST(Program, AMissingKernelSuggestsTheNearest) {
  EXPECT_THAT(message_of([] { Kernel(session(), test::saxpy_source(), "saxpi"); }),
              HasSubstr("Did you mean 'saxpy'?"));
}

}  // namespace
}  // namespace clgauge
