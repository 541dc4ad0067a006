#include "clgauge/tune/persistence/journal.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "clgauge/results/run_report.hpp"
#include "support/scratch.hpp"

namespace clgauge {
namespace {

Outcome timed_at(const Extent& local, std::vector<Nanoseconds> samples) {
  Outcome outcome{{{}, local}, {{}, local}};
  outcome.trial.measurement.samples = std::move(samples);
  return outcome;
}

TEST(Journal, DropsLinesThatNoSearchCouldHaveWritten) {
  const test::Scratch scratch;
  const auto path = scratch.path() / "journal";
  const auto sound = timed_at(8, {Nanoseconds(5)});
  {
    Journal journal(path);
    for (const auto& outcome : {timed_at({0, 99}, {Nanoseconds(5)}), sound, timed_at(4, {})})
      journal.record_trial("key", {outcome, ""}, {});
    journal.record_race("key", {sound, Outcome::failed({}, Measurement::failure(Status::crashed, ""))}, {});
  }
  const auto history = Journal(path).history("key");
  ASSERT_EQ(history.entries.size(), 1);
  EXPECT_EQ(history.entries.front().outcome.trial.local, Extent(8));
  EXPECT_TRUE(history.race.empty());
}

TEST(WorkerMessage, ABenchmarkWithNoRepetitionIsRefused) {
  const Json message = BenchmarkResult{.name = "k", .repetitions = {}};
  EXPECT_EQ(test::message_of<Error>([&] { message.get<BenchmarkResult>(); }),
            "the benchmark has no repetitions");
}

}  // namespace
}  // namespace clgauge
