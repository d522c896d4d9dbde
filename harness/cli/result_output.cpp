#include "cli/result_output.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "cli/check_flags.hpp"
#include "cli/common_flags.hpp"
#include "cli/run_stamp.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "report/files/report_files.hpp"
#include "report/files/unfinished.hpp"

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

std::optional<std::filesystem::path> kept_result_file(const Arguments& arguments, std::string_view command) {
  if (!arguments.has("out") || arguments.has("json")) return std::nullopt;
  const std::optional<Shard> shard = selected_shard(arguments);
  return out_folder(arguments) / (shard ? fmt::format("{}-{}-of-{}.json", command, shard->index, shard->count)
                                        : fmt::format("{}.json", command));
}

/// The flags that say where results go, each with the first sound value that it was given.
Arguments output_arguments(const Command& command, std::span<const std::string> words) {
  std::vector<std::string> kept;
  const auto end = std::ranges::find(words, "--");
  for (const std::string flag : {"--out", "--json", "--shard"}) {
    for (auto word = words.begin(); word != end; ++word) {
      std::string joined =
          *word == flag && word + 1 != end && !word[1].starts_with("--") ? flag + "=" + word[1] : *word;
      if (!joined.starts_with(flag + "=")) continue;
      try {
        const Arguments alone(command.flags, {&joined, 1});
        static_cast<void>(selected_shard(alone));
        refuse_harmful_json_target(alone);
      } catch (const InputError&) {
        continue;  // The command will say what is wrong with it.
      }
      kept.push_back(std::move(joined));
      break;
    }
  }
  return {command.flags, kept};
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

void keep_result(const Arguments& arguments, std::string_view command, std::string json) {
  if (!arguments.has("json") && !arguments.has("out")) return;
  json = with_origin(std::move(json),
                     {.selection = sharded_selection(arguments), .stamp = current_stamp(arguments)});
  write_json_result(arguments, json);
  if (const auto file = kept_result_file(arguments, command)) write_file(*file, json);
}

std::optional<ShardedSelection> sharded_selection(const Arguments& checking) {
  if (!checking.has("shard")) return std::nullopt;
  ShardedSelection selection;
  for (const std::filesystem::path& file : selected_files(checking))
    selection.scenarios.push_back(file.stem().string());
  selection.flags = flags_to_repeat(checking, {{"size", "N"}, {"frames", "N"}, {"no-goldens"}, {"no-stir"}});
  selection.flags.erase(0, 1);
  return selection;
}

Outcome outcome_of(const Results& results) {
  const Standing standing = overall_standing(findings(results));
  if (is_success(standing)) return Outcome::passed;
  return standing == Standing::failed ? Outcome::regressed : Outcome::undecided;
}

PendingResults::PendingResults(const Command& command, std::span<const std::string> words) {
  const Arguments arguments = output_arguments(command, words);
  const std::string_view name = command.name;
  if (const auto json = arguments.text("json"); json && json != "-" && name != "devices")
    results_.emplace_back(*json);
  if (name == "bench" || name == "check" || name == "selftest") {
    if (const auto file = kept_result_file(arguments, name)) results_.push_back(*file);
  }
  if (name == "run") {
    for (const std::string_view file : {RUN_CHECK_FILE, RUN_BENCH_FILE, RUN_SCALING_FILE})
      results_.push_back(out_folder(arguments) / file);
  }
  if (name == "run" || name == "report") report_folder_ = out_folder(arguments);

  for (const std::filesystem::path& result : results_) mark_unfinished(result);
  if (report_folder_) remove_reports(*report_folder_);
}

PendingResults::~PendingResults() {
  if (report_folder_) remove_reports(*report_folder_);
}

void PendingResults::finish() {
  for (const std::filesystem::path& result : results_) mark_finished(result);
  report_folder_.reset();
}

}  // namespace shadowbench
