#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "check/golden_store.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "report/check_report.hpp"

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
  std::vector<Approval> approvals;
  ProgressLine line;
  CheckOptions options = check_options(arguments, line);
  options.goldens = GoldenUse::approve;
  options.approved = [&approvals](const Approval& approval) { approvals.push_back(approval); };
  options.finished = [&](std::span<const ScenarioResult> entries) {
    line.erase();
    if (!std::ranges::all_of(entries, &ScenarioResult::passed))
      print_text(arguments, scenario_text(entries, false));
  };

  Scenarios scenarios = load_scenarios(selected_files(arguments), arguments);
  std::erase_if(scenarios, [&options](const std::shared_ptr<const Scenario>& scenario) {
    const GoldenStore store(options.golden_folder.value_or(default_golden_folder(scenario->file)));
    return scenario->golden_frames.empty() && store.entry(scenario->name).images.empty();
  });
  if (scenarios.empty()) {
    throw InputError(R"(nothing to approve: no scenario given lists golden frames, as in "golden": [0, 2])");
  }
  Graphics graphics(device_options(arguments));
  const bool passed = check_scenarios(graphics, scenarios, options).passed();
  return {approvals, passed};
}

/// Keeps the proposals for the operands, which are scenarios' names, files or folders. A file that is not the
/// one that was checked, as when the output came from another machine, brings its own goldens' folder.
void keep_named_proposals(std::vector<Proposal>& proposals, const Arguments& arguments) {
  if (arguments.operands(0, SIZE_MAX).empty()) return;
  std::vector<Proposal> kept;
  for (const std::filesystem::path& file : selected_files(arguments)) {
    std::error_code ignored;
    const bool is_file = is_regular_file(file, ignored);
    const auto proposal =
        std::ranges::find(proposals, is_file ? file.stem().string() : file.string(), &Proposal::scenario);
    if (proposal == proposals.end()) {
      if (is_file) continue;
      throw InputError(
          fmt::format("{} is neither a file nor a scenario with failed goldens", in_quotes(file.string())));
    }
    kept.push_back(*proposal);
    if (!is_file || equivalent(file, proposal->source, ignored)) continue;
    kept.back().source = file;
    kept.back().golden_folder = default_golden_folder(file);
  }
  proposals = std::move(kept);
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
  if (proposals.empty()) {
    throw InputError(fmt::format("{}: nothing to approve: no check left failed goldens there{}",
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
    const std::optional<std::string> given = arguments.text("golden");
    proposal.golden_folder = given ? std::filesystem::path(*given) : recorded_golden_folder(proposal, out);
  }
  std::vector<Approval> approvals(proposals.size());
  std::ranges::transform(proposals, approvals.begin(), approve);
  return approvals;
}

Outcome run_approve_command(const Arguments& arguments) {
  const std::optional<std::string> from = arguments.text("from");
  const auto [approvals, checks_passed] =
      from ? Approvals{approve_from_output(arguments, *from)} : approve_by_playing(arguments);

  std::set<std::filesystem::path> folders;
  std::vector<std::filesystem::path> orphans;
  for (const Approval& approval : approvals) {
    if (!folders.insert(approval.golden_folder).second) continue;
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
