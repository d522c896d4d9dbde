// Results of which a report shows the verdict, and at most an account.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/files/result_keys.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/soak_report.hpp"

namespace shadowbench {
namespace {

std::string selftest_trouble(const JsonValue& result) {
  std::vector<std::string> troubles;
  const SelftestResult selftest = read_keys(result, selftest_keys);
  for (const auto& [fault, caught] : selftest.faults) {
    if (!caught) troubles.push_back(fmt::format("no scenario caught {}", fault.name));
  }
  for (const std::string& name : selftest.unsound) troubles.push_back(name + " fails with no fault planted");
  return fmt::to_string(fmt::join(troubles, "; "));
}

Standing stated_standing(const JsonValue& result) {
  if (present(result, "failure")) return Standing::failed;
  if (const auto tested = present(result, "tested"); tested && !tested->boolean() && result.find("episodes"))
    return Standing::untested;
  if (result.at("passed").boolean()) return Standing::passed;
  std::string verdict;
  Keys(result).value("verdict", verdict);
  for (const Standing standing : {Standing::untested, Standing::undecided}) {
    if (verdict == standing_name(standing)) return standing;
  }
  return Standing::failed;
}

}  // namespace

std::optional<Account> read_account(const JsonValue& result) {
  if (!present(result, "passed")) return std::nullopt;
  if (result.find("episodes"))
    return soak_account(read_keys(result, soak_keys), read_keys(result, environment_keys));
  if (result.find("adapter_checks") || result.find("unmeasured")) return read_engine_account(result);
  if (result.find("faults")) return selftest_account(read_keys(result, selftest_keys));
  return std::nullopt;
}

std::optional<Finding> read_verdict(const JsonValue& result, const std::string& file) {
  if (!present(result, "passed")) return std::nullopt;
  Finding finding{.suite = "results", .name = file, .standing = stated_standing(result)};
  if (result.find("episodes")) {
    finding.suite = "soak";
    const SoakResult soak = read_keys(result, soak_keys);
    finding.message = soak.failure ? soak.failure->detail.message : soak.untested;
    if (soak.failure && !soak.failure->detail.reproduce.empty())
      finding.commands = soak.failure->detail.reproduce + "\n";
  } else if (result.find("faults")) {
    finding.suite = "selftest";
    finding.message = selftest_trouble(result);
  } else if (result.find("engine") && !result.find("scenarios")) {
    read_engine_verdict(result, finding);
  } else if (result.find("forgiven")) {
    finding.suite = "diff";
    Keys(result).value("message", finding.message);
  } else if (finding.standing == Standing::passed) {
    return std::nullopt;
  } else {
    std::vector<std::string> problems;
    Keys(result).value("problems", problems);
    finding.message = fmt::to_string(fmt::join(problems, "\n"));
  }
  if (finding.standing != Standing::passed && finding.message.empty())
    finding.message = "the file says that it did not pass";
  return finding;
}

}  // namespace shadowbench
