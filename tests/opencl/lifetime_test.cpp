// The tests run under the fault layer, which refuses a handle after its last release.

#include <gmock/gmock.h>

#include "clgauge/opencl/kernel.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clgauge {
namespace {

std::vector<float> doubled_by(const Kernel& saxpy) {
  const Buffer<float> values(saxpy.session(), std::vector{1.F, 2.F});
  launch(saxpy, 2, values, values, 1.F, 2U);
  return values.to_vector();
}

TEST(Lifetime, ASessionNeedsNothingOfWhatItWasMadeFrom) {
  const auto device = test::session().device();
  for (const auto& opened : {Session(test::device()), Session(device), Session(cl::Context(device))})
    EXPECT_THAT(doubled_by(Kernel(opened, test::saxpy_source(), "saxpy")), testing::ElementsAre(2, 4));
}

TEST(Lifetime, AQueueWhoseContextWasReleasedIsExplained) {
  const auto device = test::session().device();
  if (std::getenv("OPENCL_LAYERS") == nullptr) GTEST_SKIP() << "most drivers still accept the handle";
  const cl::CommandQueue queue(cl::Context(device), device, cl_command_queue_properties{0});
  EXPECT_THAT(test::message_of([&] { return Session(queue); }), testing::HasSubstr("Keep it until"));
}

TEST(Lifetime, AKernelOutlivesItsProgram) {
  const auto own = [] {
    const cl::Program program(test::session().context(), test::saxpy_source().text);
    program.build("");
    return cl::Kernel(program, "saxpy");
  }();
  EXPECT_THAT(doubled_by(Kernel(test::session(), own)), testing::ElementsAre(2, 4));

  const Session session(test::session().context());
  const Kernel cached(session, test::saxpy_source(), "saxpy");
  session.forget_programs();
  EXPECT_THAT(doubled_by(cached), testing::ElementsAre(2, 4));
  EXPECT_THAT(doubled_by(Kernel(session, cached.handle())), testing::ElementsAre(2, 4));
}

TEST(Lifetime, ABufferOutlivesItsSession) {
  const Buffer<int> buffer(Session(test::device()), std::vector{1, 2});
  buffer.fill(3);
  EXPECT_THAT(buffer.to_vector(), testing::ElementsAre(3, 3));
}

}  // namespace
}  // namespace clgauge
