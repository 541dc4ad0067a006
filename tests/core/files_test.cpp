#include "clgauge/os/files.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "support/scratch.hpp"

namespace clgauge {
namespace {

using test::message_of;
using testing::HasSubstr;

TEST(Files, RefusesWhatIsEndlessMissingOrUtf16) {
  const test::Scratch scratch;
  EXPECT_THAT(message_of([] { read_file("/dev/zero", 1024); }), HasSubstr("over the limit of 1 KiB"));
  EXPECT_THAT(message_of([&] { read_file(scratch.path() / "no", 9); }), HasSubstr("No such file"));
  const auto wide = scratch.write("wide", std::string_view("\xFF\xFE{\0", 4));
  EXPECT_THAT(message_of([&] { read_text(wide, 9); }), HasSubstr("UTF-16"));
}

TEST(Files, WritingFollowsALink) {
  const test::Scratch scratch;
  const auto target = scratch.write("target", "old");
  std::filesystem::create_symlink(target, scratch.path() / "link");
  write_file(scratch.path() / "link", "new");
  EXPECT_EQ(read_file(target, 9), "new");
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const test::Scratch scratch;
  const auto file = scratch.write("report", "old");
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tiny{4, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tiny);
  const auto message = message_of([&] { write_file(file, "much too long"); });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(message, HasSubstr("report: cannot be written"));
  EXPECT_EQ(read_file(file, 99), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

}  // namespace
}  // namespace clgauge
