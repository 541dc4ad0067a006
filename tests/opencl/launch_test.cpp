#include <gmock/gmock.h>

#include "clgauge/opencl/kernel.hpp"
#include "clgauge/opencl/program_cache.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clgauge {
namespace {

using test::message_of;
using test::session;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Launch, InOneCallFromEveryStartingPoint) {
  const auto source = test::saxpy_source();
  const auto kernel = load_kernel(source.name, "saxpy", test::device());
  const auto& session = kernel.session();
  const Buffer<float> x(session, std::vector{1.F, 2.F});
  const Buffer<float> y(session, std::vector{0.F, 0.F});
  launch(kernel, 2, y, x, 1.F, 2U);
  launch(session, source.name, "saxpy", 2, y, x, 1.F, 2U);
  launch(session, source, "saxpy", 2, y, x, 1.F, 2U);
  launch(session, session.program(source), "saxpy", 2, y, x, 1.F, 2U);
  launch(session, kernel.handle(), 2, y, x, 1.F, 2);
  EXPECT_THAT(y.to_vector(), ElementsAre(5, 10));
}

TEST(Launch, KeepsItsOwnArgumentsAlive) {
  const Kernel saxpy(session(), test::saxpy_source(), "saxpy");
  const Buffer<float> y(session(), std::vector{0.F, 0.F});
  const auto add = [&](float a) {
    return saxpy.args(y, Buffer<float>(session(), std::vector{1.F, 2.F}), a, 2U).over(2);
  };
  const auto ones = add(1);
  const auto tens = add(10);
  ones.enqueue();
  tens.enqueue();
  EXPECT_THAT(y.to_vector(), ElementsAre(11, 22));
}

TEST(Launch, ArgumentsAreChecked) {
  const Kernel saxpy(session(), test::saxpy_source(), "saxpy");
  const Buffer<float> floats(session(), 4);
  const auto refusal = [&](const auto&... arguments) {
    return message_of([&] { return saxpy.args(arguments...); });
  };
  EXPECT_THAT(refusal(floats, floats, 1.F),
              HasSubstr("saxpy(float* y, float* x, float a, uint n) takes 4 arguments, but has 3"));
  EXPECT_THAT(refusal(floats, floats, 1.0, 4U),
              HasSubstr("'a' of kernel saxpy must be a value of type float, but is a value of type double"));
  EXPECT_THAT(refusal(floats, floats, 1, 4U), HasSubstr("'a'"));
  EXPECT_THAT(refusal(floats, floats, 1.F, -4), HasSubstr("'n'"));
  EXPECT_THAT(refusal(floats, floats, 1.F, floats.size()), HasSubstr("ulong"));
  EXPECT_THAT(refusal(floats, Buffer<int>(session(), 4), 1.F, 4U), HasSubstr("but is a buffer of type int"));
  EXPECT_THAT(refusal(floats, 8L, 1.F, 4U), HasSubstr("must be a buffer"));
  EXPECT_THAT(refusal(Buffer<cl_float4>(session(), 1), floats.handle(), 1.F, 4),
              HasSubstr("nothing was thrown"));
}

TEST(Launch, IllegalGeometryIsExplained) {
  const Buffer<float> floats(session(), 100);
  const auto saxpy = Kernel(session(), test::saxpy_source(), "saxpy").args(floats, floats, 1.F, 100U);
  const auto refusal = [](const Launch& launch) { return message_of<GridError>([&] { launch.enqueue(); }); };
  EXPECT_THAT(refusal(saxpy), HasSubstr("no global size"));
  EXPECT_THAT(refusal(saxpy.over(0)), HasSubstr("none of them 0"));
  EXPECT_THAT(refusal(saxpy.over(100).local(64)), HasSubstr("does not divide"));
  EXPECT_THAT(refusal(saxpy.over(100).local(10, 1)), HasSubstr("same 1 to 3 dimensions"));
  EXPECT_THAT(refusal(saxpy.over(100).local(1 << 20).pad()), HasSubstr("over the device's limit"));
  EXPECT_EQ(saxpy.over(100).local(64).pad().grid().global, Extent(128));
}

TEST(Launch, TheHeuristicObeysTheKernel) {
  const auto source = Source::from_text(R"(
    kernel __attribute__((reqd_work_group_size(6, 2, 1))) void fixed(global int* v) { *v = 0; }
    kernel void hungry(local int* scratch) { scratch[0] = 0; })");
  const auto fixed = Kernel(session(), source, "fixed").args(Buffer<int>(session(), 1));
  EXPECT_EQ(fixed.over(60, 60).grid().local, Extent(6, 2));
  EXPECT_THROW(fixed.over(60).grid(), GridError);
  const auto tenth = session().info().local_memory_bytes / 10;
  const auto hungry =
      Kernel(session(), source, "hungry").args(local_memory_per_item<int>(tenth / sizeof(int)));
  EXPECT_EQ(hungry.over(4096).grid().local, Extent(8));
}

TEST(Launch, OnlyProgramsOfOpenCl2MayHaveUnequalGroups) {
  EXPECT_TRUE(allows_non_uniform_groups("-DN=1 -cl-std=CL2.0"));
  EXPECT_TRUE(allows_non_uniform_groups("-cl-std=CL1.2 -cl-std=CL3.0"));
  EXPECT_FALSE(allows_non_uniform_groups(""));
  EXPECT_FALSE(allows_non_uniform_groups("-cl-std=CL1.2"));
  EXPECT_FALSE(allows_non_uniform_groups("-cl-uniform-work-group-size -cl-std=CL2.0"));
}

TEST(Launch, TakesImagesSamplersAndStructs) {
  struct Point {
    cl_int x, y;
  };
  std::array pixels{1.F, 2.F, 3.F, 4.F};
  const cl::Image2D image(session().context(), CL_MEM_COPY_HOST_PTR, {CL_R, CL_FLOAT}, 2, 2, 0,
                          pixels.data());
  // CLHPP would use the call of OpenCL 2.0, which never returns on Oclgrind.
  const cl::Sampler sampler(
      clCreateSampler(session().context()(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, nullptr));
  const Buffer<float> value(session(), 1);
  launch(session(), Source::from_text(R"(typedef struct { int x, y; } Point;
    kernel void pick(global float* v, read_only image2d_t image, sampler_t sampler, Point p) {
      *v = read_imagef(image, sampler, (int2)(p.x, p.y)).x;
    })"),
         "pick", 1, value, image, sampler, Point{0, 9});
  EXPECT_THAT(value.to_vector(), ElementsAre(3));
}

}  // namespace
}  // namespace clgauge
