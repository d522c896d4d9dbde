#include "cli/json_target.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

bool is_given_as_input(const std::string& file, const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.operands(0, SIZE_MAX);
  for (const char* flag : {"baseline", "against", "against-cache"})
    std::ranges::move(arguments.texts(flag), std::back_inserter(inputs));
  std::error_code ignored;
  return std::ranges::any_of(
      inputs, [&](const std::string& input) { return std::filesystem::equivalent(input, file, ignored); });
}

/// Empty for a result, and for what is none of this program's business.
std::string_view kind_of_stored_file(const std::string& file, bool result_is_baseline) {
  std::string start(4096, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (start.find('\0') != std::string::npos) return "not a text file";
  try {
    const JsonDocument document = JsonDocument::read(file);
    const JsonValue root = document.root();
    if (root.find("budgets")) return result_is_baseline ? "" : "a baseline";
    if (root.find("recorded_at") && root.find("commit") && file.ends_with(".run.json"))
      return "a history entry";
    if (root.find("schema")) return "";
    if (root.find("asset")) return "a model";
    if (root.find("lights") || root.find("generate") || root.find("import")) return "a scenario";
    return root.find("version") && root.find("scenarios") ? "a manifest of goldens" : "";
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace

void refuse_harmful_json_target(const Arguments& arguments) {
  const std::optional<std::string> file = arguments.text("json");
  std::error_code ignored;
  if (!file || file == "-" || !std::filesystem::is_regular_file(*file, ignored)) return;
  const bool saves_baseline = arguments.has("save");
  std::string_view kind = kind_of_stored_file(*file, saves_baseline);
  if (kind.empty() && !saves_baseline && is_given_as_input(*file, arguments))
    kind = "an input of this command";
  if (kind.empty()) return;
  throw InputError(
      fmt::format("--json: {} is {}, and the result would replace it; name another file, or - for "
                  "standard output",
                  printable(*file), kind));
}

}  // namespace shadowbench
