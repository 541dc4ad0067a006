#include "clgauge/expr/expression.hpp"

#include <gmock/gmock.h>

#include "clgauge/expr/limits.hpp"
#include "support/scratch.hpp"

namespace clgauge::expr {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string error_of(const std::string& text) {
  return test::message_of([&] { Expression(text).evaluate(); });
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Expression, FollowsPythonWhereCDiffers) {
  for (const auto& [text, result] : Cases{{"-7 // 2, -7 % 2, 7 / 2", "[-4, 1, 3.5]"},
                                          {"-2**2, 2**-1, 2**3**2", "[-4, 0.5, 512]"},
                                          {"1 // 0.1", "9.0"},
                                          {"3 > 2 > 1, 1 & 3 == 1", "[True, True]"},
                                          {"0 or 5, 0 and 1 // 0", "[5, 0]"},
                                          {"round(2.5), round(3.5), round(2.675, 2)", "[2, 4, 2.67]"},
                                          {"2**53 + 1 > 2.0**53", "True"},
                                          {"(-2)**63, -1 << 63 == (-2)**63", "[-9223372036854775808, True]"},
                                          {"(-2)**63 % -1", "0"},
                                          {"any(1 // i for i in [1, 0])", "True"},
                                          {"[2**i for i in range(3, 7) if i != 4]", "[8, 32, 64]"}}) {
    EXPECT_EQ(to_string(Expression(text).evaluate()), result) << text;
  }
}

TEST(Expression, ListsItsFreeNamesAndTakesValuesInThatOrder) {
  const Expression expression("[i * b - a for i in range(b)][-1]", {"a", "b", "c", "i"});
  ASSERT_THAT(expression.names(), ElementsAre("b", "a"));
  EXPECT_EQ(expression.evaluate(std::vector{Value(std::int64_t{4}), Value(0.5)}).real(), 11.5);
}

TEST(Expression, NamesTheColumnTheCauseAndTheRemedy) {
  EXPECT_EQ(test::message_of([] {
              Expression("2 * widht", {"width", "height"});
            }),
            "unknown name 'widht' at column 5 of \"2 * widht\". Did you mean 'width'?");
  for (const auto& [text, message] : Cases{{"1 + 4 // 0", "division by zero at column 7"},
                                           {"'é' == 1 $", "column 10"},
                                           {"1 && 2", "Write 'a and b'"},
                                           {"1 || 2", "Write 'a or b'"},
                                           {"!1", "Write 'not a'"},
                                           {"1 ? 2 : 3", "Write 'a if condition else b'"},
                                           {"1 = 1", "Write '=='"},
                                           {"true", "Write True or False"},
                                           {"ciel(1.5)", "Did you mean 'ceil'?"},
                                           {"abs(1, 2)", "Give it at most 1."},
                                           {"range(4 / 2)", "Divide with //"},
                                           {"[1][1]", "index 1 is outside a list of length 1 at column 4"},
                                           {"'a' < 'b'", "have no order"},
                                           {"'a", "not closed"},
                                           {"(1", "unexpected end at column 3 of \"(1\". Put ')' there."},
                                           {"1 2", "Put an operator"},
                                           {"", "unexpected end at column 1"}}) {
    EXPECT_THAT(error_of(text), HasSubstr(message)) << text;
  }
}

TEST(Expression, RefusesMalformedNumbers) {
  for (const auto* text :
       {"1.0f", "010", "1__0", "1_", "1_.0", "1._0", "0x", "0b2", "1e", "1e999", "1.2.3"}) {
    EXPECT_THAT(error_of(text), HasSubstr("is not a number")) << text;
  }
}

TEST(Expression, NeverWrapsAnInteger) {
  for (const auto* text : {"2**63", "1 << 63", "2**62 * 2", "2**62 + 2**62", "-(-2)**63", "(-2)**63 // -1",
                           "abs((-2)**63)", "int(1e19)", "9**9**9", "9223372036854775808"}) {
    EXPECT_THAT(error_of(text), HasSubstr("does not fit a 64-bit integer")) << text;
  }
}

TEST(Expression, TakesChainsAsLongAsItsText) {
  EXPECT_EQ(Expression("1" + repeated("+1", max_length / 2 - 1)).evaluate().integer(), max_length / 2);
  EXPECT_TRUE(Expression("1" + repeated("<=1", 3000)).evaluate().truth());
  EXPECT_TRUE(Expression(repeated("0 or ", 1900) + "1").evaluate().truth());
  EXPECT_EQ(Expression(repeated("(", max_nesting) + "7" + repeated(")", max_nesting)).evaluate().integer(),
            7);
}

TEST(Expression, RefusesDeepNesting) {
  for (const auto* opening : {"(", "[", "-", "not ", "2**", "abs(", "1 if 1 else ", "[1]["}) {
    EXPECT_THAT(error_of(repeated(opening, 800) + "1"), HasSubstr("limit of 64 levels")) << opening;
  }
  EXPECT_THAT(error_of("[1" + repeated(" for i in [1]", 700) + "]"), HasSubstr("limit of 64 levels"));
  EXPECT_THAT(error_of("[1 for i in [1]" + repeated(" for i in [[[[i]]]]", 30) + "]"),
              HasSubstr("lists nest"));
}

TEST(Expression, RefusesLongTextsListsAndLoops) {
  EXPECT_THAT(error_of(repeated("1+", max_length) + "1"), HasSubstr("limit of 10000 characters"));
  for (const auto* text : {"range(10**18)", "[0] * 10**18", "[[0] * 1000] * 1000", "range(-2**62, 2**62)",
                           "[0 for i in range(999) for j in range(999)]"}) {
    EXPECT_THAT(error_of(text), HasSubstr("limit of 100000 items")) << text;
  }
  EXPECT_THAT(error_of("[0 for i in range(99999) for j in range(99999) if 0]"),
              HasSubstr("limit of 2000000 steps"));
  EXPECT_TRUE(Expression("[] * 10**18").evaluate().items().empty());
}

}  // namespace
}  // namespace clgauge::expr
