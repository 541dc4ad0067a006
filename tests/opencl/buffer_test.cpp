#include "clgauge/opencl/buffer.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "clgauge/opencl/event.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clgauge {
namespace {

using test::message_of;
using test::session;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Buffer, AnOwnedHostCopyMovesOnlyOnRequest) {
  const Buffer<int> buffer(session(), std::vector{1, 2, 3});
  buffer.write(std::vector{9}, 1);
  EXPECT_THAT(buffer.host(), ElementsAre(1, 2, 3));
  EXPECT_THAT(buffer.to_vector(), ElementsAre(1, 9, 3));
  buffer.download_async().wait();
  EXPECT_THAT(buffer.host(), ElementsAre(1, 9, 3));
  buffer.host()[0] = 7;
  buffer.upload_async();
  EXPECT_THAT(buffer.to_vector(), ElementsAre(7, 9, 3));
  buffer.fill(4);
  buffer.download();
  EXPECT_THAT(buffer.host(), ElementsAre(4, 4, 4));
}

TEST(Buffer, TheLastCopyWaitsForItsTransfers) {
  std::vector values{1, 2};
  cl::UserEvent gate(session().context());
  std::jthread opener;
  {
    const auto buffer = Buffer<int>::borrow(session(), values);
    const std::vector<cl::Event> closed{gate};
    session().queue().enqueueBarrierWithWaitList(&closed);
    buffer.fill(5);
    buffer.download_async();
    opener = std::jthread([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      gate.setStatus(CL_COMPLETE);
    });
  }
  EXPECT_THAT(values, ElementsAre(5, 5));
}

TEST(Buffer, CopiesShareOneReference) {
  cl::Buffer handle;
  {
    const Buffer<float> buffer(session(), 4);
    const std::vector copies(3, buffer);
    handle = copies.back().handle();
    EXPECT_EQ(handle.getInfo<CL_MEM_REFERENCE_COUNT>(), 2U);
  }
  EXPECT_EQ(handle.getInfo<CL_MEM_REFERENCE_COUNT>(), 1U);
}

TEST(Buffer, BracesHoldValues) { EXPECT_THAT(Buffer<cl_uint>(session(), {5}).to_vector(), ElementsAre(5)); }

TEST(Buffer, FillsElementsOfAnySize) {
  const Buffer<std::array<int, 3>> buffer(session(), 2);
  buffer.fill({1, 2, 3});
  EXPECT_THAT(buffer.to_vector(), testing::Each(ElementsAre(1, 2, 3)));
}

TEST(Buffer, MistakesNameTheCallersLine) {
  const Buffer<float> buffer(session(), 4);
  std::vector<float> five(5);
  const auto line = __LINE__ + 1;
  const auto message = message_of([&] { buffer.read(five); });
  EXPECT_THAT(message, HasSubstr("buffer_test.cpp:" + std::to_string(line)));
  EXPECT_THAT(message_of([&] { buffer.upload(); }), HasSubstr("no host copy"));
  EXPECT_THAT(message_of([] { Buffer<float>(session(), 0); }), HasSubstr("empty"));
  EXPECT_THAT(message_of([] { Buffer<float>(session(), std::size_t{1} << 62U); }),
              HasSubstr("over the device's limit"));
}

TEST(Event, StampsAreInOrder) {
  const auto times = event_times(Buffer<int>(session(), 1 << 16).fill(1));
  EXPECT_LE(times.queued, times.submitted);
  EXPECT_LE(times.submitted, times.started);
  EXPECT_GT(times.duration().count(), 0);
}

TEST(Errors, GiveThePlaceTheCallAndTheName) {
  const auto make_empty = [] { cl::Buffer(session().context(), CL_MEM_READ_WRITE, 0); };
  EXPECT_THAT(message_of<OpenClError>([&] { checked(make_empty); }),
              testing::MatchesRegex(
                  "buffer_test.cpp:[0-9]+: clCreateBuffer failed with CL_INVALID_BUFFER_SIZE .-61."));
}

}  // namespace
}  // namespace clgauge
