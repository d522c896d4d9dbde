#include "io/json_reader.hpp"

#include <gmock/gmock.h>

#include "testing/refusal.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;

std::string parse_refusal(std::string_view text) {
  return refusal_of([text] { const JsonDocument document(text, "f.json"); });
}

TEST(JsonReader, KeepsFileOrderAndKnowsEachPath) {
  const JsonDocument document("\xEF\xBB\xBF{\"z\": [1, {\"a b\": 2.0}], // note\r\n\"a\": null}", "f.json");
  EXPECT_EQ(document.root().members().at(0).key(), "z");
  const JsonValue value = document.root().at("z").items().at(1).at("a b");
  EXPECT_EQ(value.integer<int>(), 2);
  EXPECT_EQ(value.place(), R"(f.json: z[1]["a b"])");
}

TEST(JsonReader, ConvertsNoNumberSilently) {
  const JsonDocument document(R"([-1, 2.7, 4294967296, 1e300, "1", true, null])", "f.json");
  for (const JsonValue& value : document.root().items()) {
    EXPECT_THAT(refusal_of([&] { return value.integer<std::uint32_t>(); }),
                testing::StartsWith(value.place()));
  }
}

TEST(JsonReader, NamesWhatIsWrongWithTheText) {
  EXPECT_EQ(parse_refusal(R"({"a": {"b": 1, "b": 2}})"), "f.json: a.b: duplicate key");
  EXPECT_THAT(parse_refusal("{\"a\": [1,\n ]}"),
              testing::AllOf(HasSubstr("f.json: a: line 2, column 2"), HasSubstr("remove the comma")));
  EXPECT_THAT(parse_refusal(""), HasSubstr("empty or truncated"));
  EXPECT_THAT(parse_refusal(R"({"a": [1)"), HasSubstr("empty or truncated"));
  EXPECT_THAT(parse_refusal("[1e999]"), HasSubstr("overflow"));
  EXPECT_THAT(parse_refusal("[\"\xE9\"]"), HasSubstr("UTF-8"));
  EXPECT_THAT(parse_refusal({"\xFF\xFE{\0}\0", 6}), HasSubstr("UTF-16"));
  EXPECT_THAT(parse_refusal("{} {}"), HasSubstr("column 4"));
}

TEST(JsonReader, RefusesWhatIsPastItsLimits) {
  EXPECT_EQ(parse_refusal(std::string(MAX_JSON_DEPTH, '[') + std::string(MAX_JSON_DEPTH, ']')), "accepted");
  EXPECT_THAT(parse_refusal(std::string(100'000, '[')), HasSubstr("nesting is past the limit"));
  EXPECT_THAT(parse_refusal("[" + std::string(MAX_JSON_VALUES, ',')),
              HasSubstr("past the limit of 32000000 values"));
}

}  // namespace
}  // namespace shadowbench
