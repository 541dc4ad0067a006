#include <map>
#include <set>

#include "clgauge/spec/space_census.hpp"
#include "spec_folder.hpp"

namespace clgauge::test {
namespace {

using Spaces = SpecFolder;

/// Ten parameters, a to j, of 100 values each.
SearchSpace huge_space(const Texts& constraints, std::uint64_t max_steps = 1'000'000) {
  std::vector<Parameter> parameters;
  Texts names;
  for (char name = 'a'; name <= 'j'; ++name) {
    auto& parameter = parameters.emplace_back(Parameter{names.emplace_back(1, name), {}});
    for (std::int64_t value = 0; value < 100; ++value) parameter.values.emplace_back(value);
  }
  std::vector<Formula> formulas;
  for (const auto& text : constraints)
    formulas.emplace_back("rule " + std::to_string(formulas.size()), text, names);
  return {"space", parameters, formulas, {}, max_steps};
}

TEST_F(Spaces, NoParametersGiveOneEmptyConfiguration) {
  const auto space = load(R"("constraints": [])").at(0).space();
  EXPECT_TRUE(space.first().empty());
  EXPECT_THAT(printed(all_of(space)), ElementsAre(""));
  EXPECT_TRUE(space.contains({}));
}

TEST_F(Spaces, TheLastParameterVariesFastest) {
  const auto space = load(R"("sizes": {"n": 2}, "parameters": {"W": [2, 1], "T": ["int", "char"]},
                             "constraints": ["W < n or T == 'char'"])")
                         .at(0)
                         .space();
  EXPECT_THAT(printed(all_of(space)), ElementsAre("W=2 T=char", "W=1 T=int", "W=1 T=char"));
  EXPECT_EQ(space.first(), all_of(space).front());
  EXPECT_TRUE(space.contains({{"T", "int"}, {"W", 1}}));
  EXPECT_FALSE(space.contains({{"W", 2}, {"T", "int"}}));
  EXPECT_FALSE(space.contains({{"W", 0}, {"T", "int"}}));
  EXPECT_FALSE(space.contains({{"W", 1}}));
}

TEST_F(Spaces, ConstraintsPruneAsSoonAsTheyCan) {
  const auto space =
      huge_space({"i == j", "h == i", "g == h", "f == g", "e == f", "d == e", "c == d", "b == c", "a == b"});
  EXPECT_EQ(all_of(space).size(), 100);
}

TEST_F(Spaces, AnEmptySpaceNamesTheConstraintThatEmptiedIt) {
  EXPECT_THAT(message_of([] {
                huge_space({"a > 0", "j > 100"}).first();
              }),
              HasSubstr("rule 1: \"j > 100\" rules out"));
  EXPECT_THAT(message_of([] {
                huge_space({"a < b", "b < a", "c < d"}).first();
              }),
              HasSubstr("rule 1: \"b < a\""));
  EXPECT_THAT(error_of(R"("sizes": {"n": 1}, "constraints": ["n > 1"])"),
              HasSubstr("constraints[0]: \"n > 1\" rules out every remaining configuration at n=1."));
}

TEST_F(Spaces, AConstraintOnAConstantStaysBehindItsGuard) {
  const auto space = load(R"("parameters": {"A": [0, 1, 2], "B": [3, 4], "LIMIT": 8},
                             "constraints": ["A * B != 0", "LIMIT // A > 4"])")
                         .at(0)
                         .space();
  EXPECT_THAT(printed(all_of(space)), ElementsAre("A=1 B=3 LIMIT=8", "A=1 B=4 LIMIT=8"));
}

TEST_F(Spaces, AFailingConstraintShowsItsValues) {
  EXPECT_THAT(message_of([] { huge_space({"a % b"}).first(); }), HasSubstr("with a=0, b=0."));
  EXPECT_EQ(huge_space({"b != 0", "a % b == 0"}).first().at(1).second, Setting(1));
}

TEST_F(Spaces, AConstraintOnTheLastParametersIsBlamedAtOnce) {
  EXPECT_THAT(message_of([] {
                huge_space({"a < b", "i + j < 0"}).first();
              }),
              HasSubstr("rule 1: \"i + j < 0\" rules out"));
  EXPECT_THAT(message_of([] { SpaceCensus(huge_space({"i + j < 0"})); }), HasSubstr("rules out"));
}

TEST_F(Spaces, AHopelessSearchEnds) {
  EXPECT_THAT(message_of([] { huge_space({"f + g + h + i + j < 0"}).first(); }),
              HasSubstr("limit of 1000000 steps, and got as far as \"f + g + h + i + j < 0\""));
}

TEST_F(Spaces, AFirstConfigurationThatLiesTooDeepIsDrawn) {
  const auto space = huge_space({"a + b + c + d + e + f + g + h + i + j > 600"});
  EXPECT_TRUE(space.contains(space.first()));
  EXPECT_EQ(space.first(), space.first());
}

TEST_F(Spaces, IndependentConstraintsAreCountedExactly) {
  const SpaceCensus census(
      huge_space({"a < j", "b + c == 9", "d == e", "e == f", "g < 2", "h < 3", "i == 0"}));
  EXPECT_TRUE(census.is_exact());
  EXPECT_EQ(census.count(), 4950.0 * 10 * 100 * 2 * 3);
}

TEST_F(Spaces, WhatCannotBeListedIsEstimatedAndSampled) {
  // By symmetry, half of the sums are over 495, less those that are 495: 0.4% of all.
  const auto space = huge_space({"a + b + c + d + e + f + g + h + i + j > 495"});
  const SpaceCensus census(space, 2'000'000);
  EXPECT_FALSE(census.is_exact());
  EXPECT_NEAR(census.count() / 1e20, 0.498, 0.06);
  Generator generator(1);
  SpaceWalk judge(space);
  std::set<SpaceIndex> points;
  for (int i = 0; i < 2000; ++i) EXPECT_TRUE(judge.accepts(*points.insert(census.sample(generator)).first));
  EXPECT_EQ(points.size(), 2000);
}

TEST_F(Spaces, SamplesOfAListedSpaceAreUniform) {
  const SpaceCensus census(huge_space({"a < 4", "b <= a"}));
  Generator generator(1);
  std::map<std::uint32_t, int> counts;
  for (int i = 0; i < 10'000; ++i) ++counts[census.sample(generator).front()];
  for (std::uint32_t a = 0; a < 4; ++a) EXPECT_NEAR(counts[a], 1000 * (a + 1), 200);
}

}  // namespace
}  // namespace clgauge::test
