#include "report/page/page.hpp"

#include <fmt/format.h>

#include "page_assets.hpp"
#include "report/markup.hpp"
#include "report/sections/advice_report.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/gate_report.hpp"

namespace shadowbench {
namespace {

std::string advice_section(const std::optional<Advice>& advice) {
  if (!advice || !advice->best) return "";
  std::string html = "<dl class=\"advice\">";
  for (const AdviceLine& line : advice_lines(*advice))
    html += element("dt", line.topic) + element("dd", line.text);
  return html + "</dl>\n";
}

std::string gates_section(const Results& results) {
  std::string html;
  for (const GateResult& gate : results.gates) {
    html += element("h3", gate_summary(gate)) + element("p", environment_text(gate.environment)) +
            html_table(gate_table(gate));
    for (const GateCase& gated : gate.cases) {
      if (!gated.note.empty()) html += element("p", gated.id.name() + ": " + gated.note);
    }
  }
  return html;
}

std::string accounts_section(const Results& results, std::string_view suite) {
  std::string html;
  for (const Account& account : results.accounts) {
    if (account.suite != suite) continue;
    html += element("h3", account.summary) +
            element("p", fmt::format("{}, {}; from {}", account.environment.device,
                                     account.environment.driver, account.file)) +
            html_passages(account.passages);
  }
  return html;
}

enum class Fold : std::uint8_t { open, closed };

}  // namespace

std::string report_page(const Results& results) {
  const std::vector<FailureGroup> groups = failure_groups(results);
  const std::optional<Advice> advice = advice_of(results);
  std::string links;
  std::string sections;
  const auto add = [&](std::string_view id, std::string_view title, std::string_view about, Fold fold,
                       const std::string& html) {
    if (html.empty()) return;
    // So that a page always shows some detail.
    const bool open = fold == Fold::open || sections.empty();
    links += fmt::format("<a href=\"#{}\">{}</a>", id, title);
    sections += fmt::format(
        "<details class=\"section\" id=\"{}\"{}><summary><h2>{}</h2> "
        "<span>{}</span></summary>\n{}</details>\n",
        id, open ? " open" : "", title, about, html);
  };
  add("failures", "Failures", "by the kind of edit that showed them", Fold::open, failures_section(groups));
  add("gate", "Gate", "this build's speed against another's", Fold::open, gates_section(results));
  add("advice", "Advice", "which policy, and at what cost", Fold::open, advice_section(advice));
  add("break-even", "Break-even", "how much may move before a cache stops paying", Fold::open,
      break_even_section(results));
  add("budgets", "Budgets", "cheaper frames, at the price of later shadows", Fold::open,
      budgets_section(results));
  add("timings", "Timings", "each policy on each workload", Fold::closed, timings_section(results));
  add("scaling", "Scaling", "with more meshes and lights", Fold::closed, scaling_section(results));
  add("trends", "Trends", "from commit to commit", Fold::closed, trends_section(results.history));
  add("coverage", "Coverage", "what the checks did and did not test", Fold::closed,
      coverage_section(results));
  add("waste", "Waste", "what was redrawn against what changed", Fold::closed, waste_section(results));
  add("redraws", "Redraws", "which faces on each frame, and why", Fold::closed, redraws_section(results));
  add("soaks", "Soaks", "long runs of random edits", Fold::closed, accounts_section(results, "soak"));
  add("self-tests", "Self-tests", "whether the checks catch planted faults", Fold::closed,
      accounts_section(results, "selftest"));
  add("engines", "Engine draws", "a real engine's shadow draws beside a policy's", Fold::closed,
      accounts_section(results, "bench"));

  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>shadowbench: {}</title>
<style>{}{}</style>
</head>
<body>
{}<main>{}<nav aria-label="Sections">{}</nav>
{}</main>
<footer>A shadowbench report. A shadow cache keeps shadow maps from frame to frame, and redraws only what changed. A map that it
should have redrawn and did not is stale.</footer>
<script>{}</script>
</body>
</html>
)",
                     escaped(verdict_line(findings(results))), PLOT_STYLE, PAGE_STYLE,
                     verdict_banner(results, groups), overview(results, advice), links, sections,
                     PAGE_SCRIPT);
}

}  // namespace shadowbench
