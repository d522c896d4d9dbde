#include "report/page/page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "page_assets.hpp"
#include "report/bench_report.hpp"
#include "report/gate_report.hpp"
#include "report/markup.hpp"

namespace shadowbench {
namespace {

std::string verdict_banner(const Results& results) {
  constexpr std::size_t MAX_LISTED = 12;
  const std::vector<Finding> all = findings(results);
  const std::vector<Finding> listed = troubles(all);
  std::string list;
  for (const Finding& finding : std::span(listed).first(std::min(listed.size(), MAX_LISTED))) {
    list += fmt::format("<li>{} {}</li>\n", element("b", finding.name), escaped(finding.headline()));
  }
  if (listed.size() > MAX_LISTED) list += fmt::format("<li>and {} more</li>\n", listed.size() - MAX_LISTED);
  const auto is_pictured = [](const Finding& finding) {
    return finding.standing == Standing::failed && (finding.suite == "check" || !finding.commands.empty());
  };
  if (std::ranges::any_of(all, is_pictured))
    list += "<li><a href=\"#failures\">Pictures, and commands to reproduce</a></li>\n";
  std::size_t steps = 0;
  for (const MachineHistory& machine : results.history.machines) steps += steps_table(machine).rows.size();
  if (steps > 0)
    list += fmt::format("<li><a href=\"#trends\">Lasting steps in the history: {}</a></li>\n", steps);
  for (const std::string& damage : results.history.skipped) list += element("li", "Skipped " + damage);
  return fmt::format("<header id=\"verdict\" class=\"{}\">{}<ul>{}</ul></header>\n",
                     standing_name(overall_standing(all)), element("h1", verdict_line(all)), list);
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

}  // namespace

std::string report_page(const Results& results) {
  std::string links;
  std::string sections;
  const auto add = [&](std::string_view id, std::string_view title, const std::string& html) {
    if (html.empty()) return;
    links += fmt::format("<a href=\"#{}\">{}</a>", id, title);
    sections += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, html);
  };
  add("gate", "Gate", gates_section(results));
  add("break-even", "Break-even", break_even_section(results));
  add("timings", "Timings", timings_section(results));
  add("scaling", "Scaling", scaling_section(results));
  add("waste", "Waste", waste_section(results));
  add("redraws", "Redraws", redraws_section(results));
  add("failures", "Failures", failures_section(results));
  add("trends", "Trends", trends_section(results.history));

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
{}<nav>{}</nav>
{}<script>{}</script>
</body>
</html>
)",
                     escaped(verdict_line(findings(results))), PLOT_STYLE, PAGE_STYLE,
                     verdict_banner(results), links, sections, PAGE_SCRIPT);
}

}  // namespace shadowbench
