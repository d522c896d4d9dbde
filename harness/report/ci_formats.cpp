#include "report/ci_formats.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/markup.hpp"
#include "report/savings.hpp"
#include "report/sections/advice_report.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/gate_report.hpp"

namespace shadowbench {
namespace {

std::string junit_case(const Finding& finding) {
  std::string inside;
  if (finding.standing != Standing::passed) {
    inside = fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         finding.standing == Standing::failed      ? "failure"
                         : finding.standing == Standing::undecided ? "error"
                                                                   : "skipped",
                         escaped(finding.headline()), escaped(finding.message + "\n" + finding.commands));
  } else if (!finding.message.empty()) {
    inside = element("system-out", finding.message);
  }
  return fmt::format("<testcase classname=\"shadowbench.{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                     finding.suite, escaped(finding.name), finding.seconds, inside);
}

std::string markdown_text(std::string_view text) {
  std::string safe;
  for (const char byte : printable(text)) {
    if (byte == '<' || byte == '>' || byte == '&') {
      safe += escaped({&byte, 1});
      continue;
    }
    if (std::string_view("\\`*_[]|~#!$@").find(byte) != std::string_view::npos) safe += '\\';
    safe += byte;
  }
  return safe;
}

std::string markdown_table(const Table& table) {
  const auto row = [](const std::vector<std::string>& cells) {
    std::string line = "|";
    for (const std::string& cell : cells) line += " " + markdown_text(cell) + " |";
    return line + "\n";
  };
  std::string text = row(table.headings) + "|";
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    text += column < table.word_columns ? " --- |" : " ---: |";
  }
  text += "\n";
  for (const std::vector<std::string>& cells : table.rows) text += row(cells);
  return text + "\n";
}

std::string markdown_passages(const Passages& passages) {
  std::string text;
  for (const Passage& passage : passages) {
    text += markdown_text(passage.text) + "\n\n" +
            (passage.table.rows.empty() ? "" : markdown_table(passage.table));
  }
  return text;
}

/// Commands are set off by indenting, which no text in them can undo.
std::string markdown_trouble(const Finding& finding) {
  std::string text = fmt::format("**{}:** {}\n\n", markdown_text(finding.suite + " " + finding.name),
                                 markdown_text(finding.headline()));
  for (std::string_view rest = finding.commands; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    text += "    " + printable(rest.substr(0, rest.find('\n'))) + "\n";
  }
  return finding.commands.empty() ? text : text + "\n";
}

/// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csv_number(std::optional<double> value) {
  return value ? fmt::to_string(*value) : "";
}

std::string csv_timing_row(const BenchResult& bench, const CaseResult& row) {
  const TimeSummary& cpu = row.cpu_us;
  const SceneSummary& scene = bench.scene_of(row.id);
  const SweepPoint* point = bench.point_of(row.id);
  const TimeRatios saving = bench.saving(row).value_or(TimeRatios());
  const TimeRatios gain = bench.recorder_gain(row).value_or(TimeRatios());
  const std::vector<std::string> cells = {
      csv_text(row.id.workload),
      csv_text(row.id.cache),
      csv_text(row.id.recorder),
      csv_text(scene.name),
      fmt::to_string(scene.meshes),
      fmt::to_string(scene.point_lights + scene.spot_lights),
      fmt::to_string(bench.record_only),
      csv_text(bench.environment.device),
      csv_text(bench.environment.driver),
      csv_number(cpu.median),
      cpu.interval ? csv_number(cpu.interval->low) : "",
      cpu.interval ? csv_number(cpu.interval->high) : "",
      csv_number(cpu.p95),
      csv_number(cpu.mean),
      row.gpu_us ? csv_number(row.gpu_us->median) : "",
      csv_number(row.speedup),
      fmt::to_string(fmt::join(row.counters, ",")),
      fmt::to_string(row.policy_bytes),
      csv_number(saving.cpu),
      csv_number(saving.gpu),
      csv_number(gain.cpu),
      csv_number(gain.gpu),
      row.gpu_us ? csv_number(row.gpu_us->mean) : "",
      fmt::to_string(row.frames),
      row.stale_texels ? fmt::to_string(*row.stale_texels) : "",
      point != nullptr ? csv_text(bench.sweep->key) : "",
      point != nullptr ? csv_text(point->value) : "",
      cpu.dearest ? csv_number(cpu.dearest->us) : "",
      row.gpu_us && row.gpu_us->dearest ? csv_number(row.gpu_us->dearest->us) : ""};
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

}  // namespace

std::string junit_xml(const Results& results) {
  const std::vector<Finding> all = findings(results);
  const auto count = [&all](Standing standing) {
    return std::count_if(all.begin(), all.end(),
                         [standing](const Finding& one) { return one.standing == standing; });
  };
  std::string cases;
  for (const Finding& finding : all) cases += junit_case(finding);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite name=\"shadowbench\" {0}>\n"
      "{1}</testsuite>\n</testsuites>\n",
      fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", all.size(), count(Standing::failed),
                  count(Standing::undecided), count(Standing::untested) + count(Standing::unjudged)),
      cases);
}

std::string markdown_summary(const Results& results) {
  constexpr std::size_t MAX_BYTES = 1'000'000;
  const std::vector<Finding> all = findings(results);
  std::string text = fmt::format("## {}\n\n", verdict_line(all));
  if (const std::optional<Advice> advice = advice_of(results)) {
    for (const AdviceLine& line : advice_lines(*advice)) text += "- " + markdown_text(line.text) + "\n";
    text += "\n";
  }
  for (const Finding& finding : troubles(all)) text += markdown_trouble(finding);
  const auto add = [&text](const std::string& title, const Table& table) {
    if (!table.rows.empty()) text += "### " + markdown_text(title) + "\n\n" + markdown_table(table);
  };
  for (const std::string& damage : results.history.skipped)
    text += "Skipped " + markdown_text(damage) + "\n\n";
  for (const MachineHistory& machine : results.history.machines) {
    add("Lasting steps on " + machine.title, steps_table(machine));
  }
  for (const GateResult& gate : results.gates) add(gate_summary(gate), gate_table(gate));
  const auto savings = [](const BenchResult& bench) {
    return "### " + markdown_text(bench_title(bench) + "; " + environment_text(bench.environment)) + "\n\n" +
           markdown_passages(saving_passages(bench));
  };
  for (const BenchResult& bench : results.benches) {
    if (!bench.cases.empty()) text += savings(bench) + markdown_passages(timing_passages(bench));
  }
  for (const BenchResult& bench : results.scaling) {
    if (bench.sweep && !bench.cases.empty()) text += savings(bench);
  }
  for (const CheckResult& check : results.checks)
    add("Waste on " + check.environment.device, waste_table(check));
  if (text.size() <= MAX_BYTES) return text;
  return text.substr(0, text.rfind('\n', MAX_BYTES)) +
         "\n\nThis summary was cut short. report.html has the rest.\n";
}

std::string timings_csv(const Results& results) {
  // Spreadsheets refer to columns by position, so new ones go last.
  std::string csv =
      "workload,cache,recorder,scene,meshes,lights,record_only,device,driver,cpu_us_median,cpu_us_low,"
      "cpu_us_high,cpu_us_p95,cpu_us_mean,gpu_us_median,speedup,draws,faces,texels,commands,policy_bytes,"
      "saving_cpu,saving_gpu,recorder_gain_cpu,recorder_gain_gpu,gpu_us_mean,frames,stale_texels,"
      "sweep_key,sweep_value,cpu_us_dearest,gpu_us_dearest\r\n";
  for (const auto* group : {&results.benches, &results.scaling}) {
    for (const BenchResult& bench : *group) {
      for (const CaseResult& row : bench.cases) csv += csv_timing_row(bench, row);
    }
  }
  return csv;
}

}  // namespace shadowbench
