// Results of which a report shows only the verdict.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/files/json_input.hpp"

namespace shadowbench {
namespace {

std::string selftest_trouble(const JsonValue& result) {
  std::vector<std::string> troubles;
  for (const JsonValue& fault : result.at("faults").items()) {
    if (!present(fault, "caught"))
      troubles.push_back(fmt::format("no scenario caught {}", fault.at("name").text()));
  }
  if (const auto unsound = present(result, "unsound")) {
    for (const std::string& name : read_texts(*unsound))
      troubles.push_back(name + " fails with no fault planted");
  }
  return fmt::to_string(fmt::join(troubles, "; "));
}

Standing stated_standing(const JsonValue& result) {
  if (present(result, "failure")) return Standing::failed;
  if (const auto tested = present(result, "tested"); tested && !tested->boolean() && result.find("episodes"))
    return Standing::untested;
  if (result.at("passed").boolean()) return Standing::passed;
  const std::string verdict = text_or_empty(result, "verdict");
  for (const Standing standing : {Standing::untested, Standing::undecided}) {
    if (verdict == standing_name(standing)) return standing;
  }
  return Standing::failed;
}

}  // namespace

std::optional<Finding> read_verdict(const JsonValue& result, const std::string& file) {
  if (!present(result, "passed")) return std::nullopt;
  Finding finding{.suite = "results", .name = file, .standing = stated_standing(result)};
  if (result.find("episodes")) {
    finding.suite = "soak";
    finding.message = text_or_empty(result, "untested");
    if (const auto failure = present(result, "failure")) {
      finding.message = text_or_empty(*failure, "message");
      if (const std::string command = text_or_empty(*failure, "reproduce"); !command.empty())
        finding.commands = command + "\n";
    }
  } else if (result.find("faults")) {
    finding.suite = "selftest";
    finding.message = selftest_trouble(result);
  } else if (result.find("forgiven")) {
    finding.suite = "diff";
    finding.message = text_or_empty(result, "message");
  } else if (finding.standing == Standing::passed) {
    return std::nullopt;
  } else if (const auto problems = present(result, "problems")) {
    finding.message = fmt::to_string(fmt::join(read_texts(*problems), "\n"));
  }
  if (finding.standing != Standing::passed && finding.message.empty())
    finding.message = "the file says that it did not pass";
  return finding;
}

}  // namespace shadowbench
