#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "check/goldens/golden_store.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "report/sections/check_report.hpp"

namespace shadowbench {
namespace {

struct Approvals {
  std::vector<Approval> each;
  /// Whether the scenarios that were played passed all but their goldens.
  bool checks_passed = true;
};

Approvals approve_by_playing(const Arguments& arguments) {
  if (arguments.operands(0, SIZE_MAX).empty()) throw InputError("approve needs scenarios, or --from DIR");
  if (arguments.has("only")) throw InputError("--only chooses among the images of --from DIR");
  std::vector<Proposal> proposals;
  ProgressLine line;
  CheckOptions options = check_options(arguments, line);
  options.goldens = GoldenUse::approve;
  options.proposed = [&proposals](const Proposal& proposal) { proposals.push_back(proposal); };
  options.finished = [&](std::span<const ScenarioResult> entries) {
    line.erase();
    if (!std::ranges::all_of(entries, &ScenarioResult::passed))
      print_text(arguments, scenario_text(entries, false));
  };

  Scenarios scenarios = load_scenarios(selected_files(arguments), arguments);
  GoldenStores stores;
  std::erase_if(scenarios, [&](const std::shared_ptr<const Scenario>& scenario) {
    const GoldenStore& store =
        stores.of(options.golden_folder.value_or(default_golden_folder(scenario->file)));
    return scenario->golden_frames.empty() && store.entry(scenario->name).images.empty();
  });
  if (options.overrides.frames &&
      std::ranges::all_of(scenarios, [](const auto& scenario) { return scenario->golden_frames.empty(); })) {
    throw InputError(
        fmt::format("nothing to approve: no scenario given has a golden frame within --frames {}",
                    *options.overrides.frames));
  }
  if (scenarios.empty()) {
    throw InputError(R"(nothing to approve: no scenario given lists golden frames, as in "golden": [0, 2])");
  }
  Graphics graphics(device_options(arguments));
  const bool passed = check_scenarios(graphics, scenarios, options).passed();
  return {approve(proposals), passed};
}

/// Keeps the proposals for the operands, which are scenarios' names, files or folders. A file that is not the
/// one that was checked, as when the output came from another machine, brings its own goldens' folder.
void keep_named_proposals(std::vector<Proposal>& proposals, const Arguments& arguments) {
  if (arguments.operands(0, SIZE_MAX).empty()) return;
  std::map<std::string, const Proposal*> by_name;
  for (const Proposal& proposal : proposals) by_name.emplace(proposal.scenario, &proposal);
  std::vector<Proposal> kept;
  for (const std::filesystem::path& file : selected_files(arguments)) {
    std::error_code ignored;
    const bool is_file = is_regular_file(file, ignored);
    const auto proposal = by_name.find(is_file ? file.stem().string() : file.string());
    if (proposal == by_name.end()) {
      if (is_file) continue;
      throw InputError(
          fmt::format("{} is neither a file nor a scenario with failed goldens", in_quotes(file.string())));
    }
    kept.push_back(*proposal->second);
    if (!is_file || equivalent(file, kept.back().source, ignored)) continue;
    kept.back().source = file;
    kept.back().golden_folder = default_golden_folder(file);
  }
  proposals = std::move(kept);
}

/// What an earlier check left is taken only for a scenario that is named itself, and not by its folder.
void skip_left_over_proposals(std::vector<Proposal>& proposals, const Arguments& arguments) {
  std::set<std::string> named;
  std::error_code ignored;
  for (const std::filesystem::path operand : arguments.operands(0, SIZE_MAX)) {
    if (!is_directory(operand, ignored))
      named.insert(is_regular_file(operand, ignored) ? operand.stem() : operand);
  }
  std::erase_if(proposals, [&](const Proposal& proposal) {
    if (!proposal.left_over || named.contains(proposal.scenario)) return false;
    fmt::print(stderr,
               "note: {} is skipped: it failed in an earlier check, which the latest did not repeat\n",
               printable(proposal.scenario));
    return true;
  });
}

void keep_chosen_images(std::vector<Proposal>& proposals, const std::vector<std::string>& patterns) {
  if (patterns.empty()) return;
  std::set<std::string> unused(patterns.begin(), patterns.end());
  for (Proposal& proposal : proposals) {
    std::erase_if(proposal.images, [&](const ProposedImage& image) {
      bool chosen = false;
      for (const std::string& pattern : patterns) {
        if (!name_matches(proposal.scenario + "/" + image.file_name, pattern)) continue;
        unused.erase(pattern);
        chosen = true;
      }
      return !chosen;
    });
  }
  if (!unused.empty()) {
    throw InputError(
        fmt::format("--only: {} matches no failed image; they are named SCENARIO/FRAME-LIGHT.png",
                    in_quotes(*unused.begin())));
  }
  std::erase_if(proposals, [](const Proposal& proposal) { return proposal.images.empty(); });
}

/// A check's output may come from anywhere, so it may point only to where its scenario keeps goldens anyway,
/// or below the current folder.
std::filesystem::path recorded_golden_folder(const Proposal& proposal, const std::string& out) {
  const std::filesystem::path folder = weakly_canonical(absolute(proposal.golden_folder));
  const bool beside_scenario = proposal.source.stem() == proposal.scenario &&
                               folder == weakly_canonical(absolute(default_golden_folder(proposal.source)));
  if (!beside_scenario && *folder.lexically_relative(std::filesystem::current_path()).begin() == "..") {
    throw InputError(printable(
        fmt::format("{}: {} was checked against {}, outside the current folder; give --golden to write there",
                    out, proposal.scenario, folder.string())));
  }
  return proposal.golden_folder;
}

std::vector<Approval> approve_from_output(const Arguments& arguments, const std::string& out) {
  std::vector<Proposal> proposals = read_proposals(out);
  keep_named_proposals(proposals, arguments);
  skip_left_over_proposals(proposals, arguments);
  if (proposals.empty()) {
    throw InputError(fmt::format("{}: nothing to approve: the latest check left no goldens to take there{}",
                                 printable(out),
                                 arguments.operands(0, SIZE_MAX).empty() ? "" : " for those scenarios"));
  }
  keep_chosen_images(proposals, arguments.texts("only"));
  for (Proposal& proposal : proposals) {
    if (!exists(proposal.source)) {
      throw InputError(
          fmt::format("{}: the scenario that was checked is not here; give its file or folder too",
                      printable(proposal.source.string())));
    }
    if (!proposal.source_digest.empty() && proposal.source_digest != scenario_digest(proposal.source)) {
      throw InputError(printable(fmt::format("{}: has changed since the check that wrote {}; check it again",
                                             proposal.source.string(), out)));
    }
    const std::optional<std::string> given = arguments.text("golden");
    proposal.golden_folder = given ? std::filesystem::path(*given) : recorded_golden_folder(proposal, out);
  }
  return approve(proposals);
}

Outcome run_approve_command(const Arguments& arguments) {
  const std::optional<std::string> from = arguments.text("from");
  const auto [approvals, checks_passed] =
      from ? Approvals{approve_from_output(arguments, *from)} : approve_by_playing(arguments);

  std::set<std::filesystem::path> folders;
  std::vector<std::filesystem::path> orphans;
  for (const Approval& approval : approvals) {
    if (!folders.insert(approval.golden_folder).second) continue;
    // Images that another approval has yet to list are no orphans.
    const FolderLock lock(approval.golden_folder);
    std::ranges::move(GoldenStore(approval.golden_folder).orphans(), std::back_inserter(orphans));
  }
  print_text(arguments, approval_text(approvals, orphans));
  const bool passed = checks_passed &&
                      std::ranges::all_of(approvals, [](const Approval& one) { return one.refused.empty(); });
  write_json_result(arguments, approval_json(approvals, orphans, passed));
  return passed ? Outcome::passed : Outcome::regressed;
}

}  // namespace

Command approve_command() {
  return {.name = "approve",
          .operands = "[SCENE or FOLDER ...]",
          .summary = "write goldens, by playing scenarios or from a failed check's output",
          .example = "shadowbench approve --from out --only caster-moves/2-lamp",
          .flags = joined_flags(
              {{{"from", "DIR", "take the images from the output of a failed check, and render nothing"},
                {"only", "PATTERN",
                 "with --from: only images whose SCENARIO/FRAME-LIGHT.png matches; may be repeated"}},
               check_flags()}),
          .run = run_approve_command};
}

}  // namespace shadowbench
