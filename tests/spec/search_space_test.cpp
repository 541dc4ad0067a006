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
  EXPECT_THAT(printed(space.all()), ElementsAre(""));
  EXPECT_TRUE(space.contains({}));
}

TEST_F(Spaces, TheLastParameterVariesFastest) {
  const auto space = load(R"("sizes": {"n": 2}, "parameters": {"W": [2, 1], "T": ["int", "char"]},
                             "constraints": ["W < n or T == 'char'"])")
                         .at(0)
                         .space();
  EXPECT_THAT(printed(space.all()), ElementsAre("W=2 T=char", "W=1 T=int", "W=1 T=char"));
  EXPECT_EQ(space.first(), space.all().front());
  EXPECT_TRUE(space.contains({{"T", "int"}, {"W", 1}}));
  EXPECT_FALSE(space.contains({{"W", 2}, {"T", "int"}}));
  EXPECT_FALSE(space.contains({{"W", 0}, {"T", "int"}}));
  EXPECT_FALSE(space.contains({{"W", 1}}));
}

TEST_F(Spaces, ConstraintsPruneAsSoonAsTheyCan) {
  const auto space =
      huge_space({"i == j", "h == i", "g == h", "f == g", "e == f", "d == e", "c == d", "b == c", "a == b"});
  EXPECT_EQ(space.all().size(), 100);
}

TEST_F(Spaces, AnEmptySpaceNamesTheConstraintThatEmptiedIt) {
  EXPECT_THAT(message_of([] {
                huge_space({"a > 0", "j > 100"}).first();
              }),
              HasSubstr("rule 1: \"j > 100\" rules out"));
  EXPECT_THAT(message_of([] {
                huge_space({"a < b", "b < a", "c < d"}).all();
              }),
              HasSubstr("rule 1: \"b < a\""));
  EXPECT_THAT(error_of(R"("sizes": {"n": 1}, "constraints": ["n > 1"])"),
              HasSubstr("constraints[0]: \"n > 1\" rules out every remaining configuration at n=1."));
}

TEST_F(Spaces, AFailingConstraintShowsItsValues) {
  EXPECT_THAT(message_of([] { huge_space({"a % b"}).first(); }), HasSubstr("with a=0, b=0."));
  EXPECT_EQ(huge_space({"b != 0", "a % b == 0"}).first().at(1).second, Setting(1));
}

TEST_F(Spaces, HopelessAndHugeSpacesAreRefused) {
  EXPECT_THAT(message_of([] { huge_space({"i + j < 0"}).first(); }), HasSubstr("limit of 1000000 steps"));
  EXPECT_THAT(message_of([] { huge_space({}, max_search_steps).all(); }),
              HasSubstr("the valid configurations are over the limit of 1000000"));
}

}  // namespace
}  // namespace clgauge::test
