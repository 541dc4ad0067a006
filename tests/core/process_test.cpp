#include "clgauge/os/process.hpp"

#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include "clgauge/os/descriptor.hpp"

namespace clgauge {
namespace {

Process::Command shell(const std::string& script) { return {"/bin/sh", {"sh", "-c", script}}; }

std::string ending_of(Process::Command command) {
  return to_string(Process(std::move(command)).stop(Seconds(60)));
}

TEST(Process, TellsAnExitStatusFromASignal) {
  EXPECT_TRUE(Process(shell("true")).stop(Seconds(60)).ok());
  EXPECT_EQ(ending_of(shell("exit 9")), "exit status 9");
  const auto killed = Process(shell("exec sleep 60")).stop(Seconds(0));
  EXPECT_EQ(killed.signal, SIGKILL);
  EXPECT_FALSE(killed.ok());
}

TEST(Process, SaysWhyItCouldNotStart) {
  Process absent({"/no/such/program", {"program"}});
  EXPECT_EQ(absent.start_failure(), "No such file or directory");
  EXPECT_EQ(absent.stop(Seconds(60)).code, 126);
  EXPECT_EQ(output_of({"/no/such/program"}), "");
}

TEST(Process, ReplacesAVariableAndBlocksOnlyTheChosenSignals) {
  ::setenv("CLGAUGE_TEST_STATUS", "3", 1);
  auto command = shell("exit $CLGAUGE_TEST_STATUS");
  EXPECT_EQ(ending_of(command), "exit status 3");
  command.environment["CLGAUGE_TEST_STATUS"] = "4";
  EXPECT_EQ(ending_of(command), "exit status 4");

  Process sleeper({.executable = "sleep",
                   .arguments = {"sleep", "60"},
                   .blocked_signals = signal_set({SIGHUP}),
                   .like_a_shell = true});
  for (const int signal : {SIGHUP, SIGUSR1}) ::kill(sleeper.id(), signal);
  EXPECT_EQ(sleeper.stop(Seconds(60)).signal, SIGUSR1);
}

TEST(Process, InItsOwnGroupItTakesItsChildrenAlong) {
  Pipe pipe;
  auto command = shell("sleep 60 &");
  command.descriptors = {{pipe.writing.number(), STDOUT_FILENO}};
  command.in_own_group = true;
  std::optional<Process> script(command);
  pipe.writing = Descriptor();
  ASSERT_TRUE(script->stop(Seconds(60)).ok());
  pollfd closing{pipe.reading.number(), 0, 0};
  EXPECT_EQ(::poll(&closing, 1, 0), 0);
  script.reset();
  EXPECT_EQ(::poll(&closing, 1, 30'000), 1);
}

TEST(Process, GivesStandardOutputAlone) {
  EXPECT_EQ(output_of({"sh", "-c", "echo out; echo err >&2"}), "out\n");
}

}  // namespace
}  // namespace clgauge
