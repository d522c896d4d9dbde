// Follows docs/tutorial.md in one shell: types its `console` blocks, and saves its `c` blocks as mine.c.
#include <algorithm>
#include <optional>
#include <regex>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

struct TutorialStep {
  std::string command;
  /// The lines that it must print, in order and among any others. In them, "..." stands for any text.
  std::vector<std::string> shown;
};

std::vector<TutorialStep> tutorial_steps(const std::string& markdown) {
  std::vector<TutorialStep> steps;
  std::istringstream lines(markdown);
  std::string fence = "```";
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      if (fence == "```c") steps.back().command += "\nEND";
      fence = line;
      if (fence == "```c") steps.push_back({"cat >mine.c <<'END'"});
    } else if (fence == "```c") {
      steps.back().command += "\n" + line;
    } else if (fence == "```console" && line.starts_with("$ ")) {
      steps.push_back({line.substr(2)});
    } else if (fence == "```console" && line != "...") {
      steps.back().shown.push_back(line);
    }
  }
  return steps;
}

/// The first of `shown` that `printed` lacks.
std::optional<std::string> line_not_printed(const std::vector<std::string>& shown,
                                            const std::string& printed) {
  std::istringstream lines(printed);
  for (const std::string& wanted : shown) {
    const std::string escaped = std::regex_replace(wanted, std::regex(R"([\\^$.|?*+()[\]{}])"), R"(\$&)");
    const std::regex pattern(std::regex_replace(escaped, std::regex(R"((\\\.){3})"), ".*"));
    std::string line;
    while (std::getline(lines, line) && !std::regex_match(line, pattern)) continue;
    if (!lines) return wanted;
  }
  return std::nullopt;
}

TEST(Tutorial, AShownLineMustBePrintedAndInItsPlace) {
  EXPECT_EQ(line_not_printed({"a (1.5)", "c ... e"}, "a (1.5)\nb\nc d e\n"), std::nullopt);
  EXPECT_EQ(line_not_printed({"a (1.5)"}, "a (125)\n"), "a (1.5)");
  EXPECT_EQ(line_not_printed({"b", "a"}, "a\nb\n"), "a");
}

TEST(Tutorial, EachCommandPrintsWhatThePageShows) {
  const ScratchFolder checkout;
  for (const char* name : {"docs", "harness"}) create_symlink(source_folder() / name, checkout / name);
  permissions(checkout.write("build/shadowbench",
                             fmt::format("#!/bin/sh\nexec {} \"$@\" --device llvmpipe --validate\n",
                                         shell_word((build_folder() / "shadowbench").string()))),
              std::filesystem::perms::owner_all);

  const std::string page = read_file(source_folder() / "docs/tutorial.md", 1U << 20);
  const std::vector<TutorialStep> steps = tutorial_steps(page);
  ASSERT_GT(steps.size(), 10U);
  const std::string example = read_file(source_folder() / "docs/examples/transforms.c", 1U << 20);
  EXPECT_THAT(page, testing::HasSubstr(example.substr(example.find("#include"))));
  std::string script = "logs=$PWD\n";
  for (std::size_t index = 0; index < steps.size(); ++index) {
    script += fmt::format("{{ {0}\n}} >\"$logs/{1}.text\" 2>&1; printf $? >\"$logs/{1}.status\"\n",
                          steps[index].command, index);
  }
  run_shell(script, checkout.path());

  for (std::size_t index = 0; index < steps.size(); ++index) {
    const auto logged = [&](const char* kind) {
      return read_file(checkout / fmt::format("{}.{}", index, kind), 1U << 24);
    };
    const auto& [command, shown] = steps[index];
    SCOPED_TRACE("$ " + command + "\n" + logged("text"));
    const bool fails =
        std::ranges::any_of(shown, [](const std::string& line) { return line.starts_with("FAIL"); });
    ASSERT_EQ(logged("status"), fails ? "1" : "0");
    ASSERT_EQ(line_not_printed(shown, logged("text")), std::nullopt);
  }
}

}  // namespace
}  // namespace shadowbench
