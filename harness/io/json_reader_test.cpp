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
  EXPECT_THAT(parse_refusal(""), HasSubstr("empty or truncated"));
  EXPECT_THAT(parse_refusal(R"({"a": [1)"), HasSubstr("empty or truncated"));
  EXPECT_THAT(parse_refusal("[1e999]"), HasSubstr("overflow"));
  EXPECT_THAT(parse_refusal("[\"\xE9\"]"), HasSubstr("UTF-8"));
  EXPECT_THAT(parse_refusal({"\xFF\xFE{\0}\0", 6}), HasSubstr("UTF-16"));
  EXPECT_THAT(parse_refusal("{} {}"), HasSubstr("column 4"));
}

TEST(JsonReader, NamesATrailingCommaAtItsOwnPlace) {
  EXPECT_EQ(parse_refusal("{\"a\": [1, // one,\r\n /* two, */ ]}"),
            "f.json: a: line 1, column 9: a trailing comma; remove the comma before the ]");
  EXPECT_EQ(parse_refusal("\ufeff{\"\u00e9,\\\"\": 1,\n}"),
            "f.json: line 1, column 11: a trailing comma; remove the comma before the }");
}

TEST(JsonReader, NamesTheOtherMistakesThatPeopleType) {
  const std::vector<std::pair<std::string_view, std::string_view>> mistakes = {
      {R"({'a': 1})", "2: single quotes"},
      {R"({"a": 'b c'})", "7: single quotes"},
      {R"({frames: 1})", R"(2: the key "frames" needs double quotes)"},
      {R"({"a": 1, 2: 1})", R"(10: the key "2" needs double quotes)"},
      {R"({"a": 1, true: 1})", R"(10: the key "true" needs double quotes)"},
      {R"({"a": torch})", R"(7: the text "torch" needs double quotes)"},
      {R"({"a": t})", R"(7: the text "t" needs double quotes)"},
      {"{\"a\": 1\n \"b\": 2}", "line 1, column 8: a comma is missing"},
      {R"({"a": {} "b": 2})", "9: a comma is missing"},
      {R"([1 2])", "3: a comma is missing"},
      {R"([{} {}])", "4: a comma is missing"},
      {R"([1,, 2])", "4: an extra comma"},
      {R"({"a": 1; "b": 2})", "8: a semicolon"},
      {R"({"a" 1})", "5: a colon is missing"},
      {R"({"a" = 1})", "5: a colon is missing"},
      {R"({"a": })", "6: a value is missing"},
      {R"({"a": [1, "b": 2})", "14: expected a comma or ], found :"},
      {R"([NaN])", "2: NaN is not a JSON number"},
      {R"([nan])", "2: nan is not a JSON number"},
      {R"([-Infinity])", "2: -Infinity is not a JSON number"},
      {R"([True])", "2: write true in lower case"},
      {R"([None])", "2: None is not JSON"},
      {R"([.5])", R"(2: ".5" is not a JSON number)"},
      {R"([1., 2])", R"(2: "1." is not a JSON number)"},
      {R"([1.0f])", R"(2: "1.0f" is not a JSON number)"},
      {R"([+1])", R"(2: "+1" is not a JSON number)"},
      {R"([007])", R"(2: "007" is not a JSON number)"},
      {R"({"a": 1,5})", "8: a decimal comma"},
      {"[\u22121]", "2: a typographic dash"},
      {"{\u201ca\u201d: 1}", "2: a curly quote"},
      {"{\"a\u201d: \"b\"}", "2: this string ends with a curly quote"},
      {"[\"a\u201d\n]", "2: this string ends with a curly quote"},
      {"[\"a\r\n]", "2: this string is not closed"},
      {"[1,\u00a02]", "4: a no-break space"},
      {R"(["maps\leaf.png"])", "7: a lone backslash"},
      {R"(["C:\users"])", "5: a lone backslash"},
      {"[\"a\tb\"]", "4: a tab"},
      {"[1 # one\n]", "4: a comment starts with //"},
      {"[1 /* one ]", "4: this comment is never closed"},
      {"```json\n{}\n```", "1: a Markdown code fence"},
      {"{},", "3: more text follows"}};
  for (const auto& [text, cause] : mistakes) EXPECT_THAT(parse_refusal(text), HasSubstr(cause)) << text;
}

TEST(JsonReader, AnyDamageEndsInAMessageWithAPlace) {
  const std::string whole = "{\"a\": [1.5, true, \"b\\\\\"], /* c */ \"d\": {\"e\": null}} // f";
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const char byte : std::string_view("\"\\/*,:[]{}-.a \n\xE2")) {
      for (const std::string& rest : {std::string(), whole.substr(at), whole.substr(at + 1)}) {
        EXPECT_THAT(parse_refusal(whole.substr(0, at) + byte + rest),
                    testing::AnyOf("accepted", HasSubstr(", column "), HasSubstr("duplicate key")));
      }
    }
  }
}

TEST(JsonReader, RefusesWhatIsPastItsLimits) {
  EXPECT_EQ(parse_refusal(std::string(MAX_JSON_DEPTH, '[') + std::string(MAX_JSON_DEPTH, ']')), "accepted");
  EXPECT_THAT(parse_refusal(std::string(100'000, '[')), HasSubstr("nesting is past the limit"));
  EXPECT_THAT(parse_refusal("[" + std::string(MAX_JSON_VALUES, ',')),
              HasSubstr("past the limit of 32000000 values"));
}

}  // namespace
}  // namespace shadowbench
