// The page's sections on what `check` found: coverage, waste, and what was redrawn on each frame.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <shadow_cache/plan.hpp>

#include "report/markup.hpp"
#include "report/page/page.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/check_coverage.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/engine_report.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t MAX_STRIP_FRAMES = 120;
constexpr std::size_t MAX_STRIP_LIGHTS = 32;
/// As many as page.css has. The last is for a reason that this version does not know.
constexpr std::uint32_t REASON_COLORS = 24;

const LightFaces* faces_of(const std::vector<LightFaces>& list, const std::string& light) {
  const auto found = std::ranges::find(list, light, &LightFaces::light);
  return found == list.end() ? nullptr : &*found;
}

std::uint32_t reason_color(const std::string& reason) {
  std::uint32_t color = 0;
  while (color + 1 < REASON_COLORS &&
         shadow_cache::reason_name(static_cast<shadow_cache::Reason>(color)) != reason)
    ++color;
  return color;
}

/// The strips of one scenario under each policy, which share a legend.
class RedrawStrips {
 public:
  explicit RedrawStrips(std::span<const ScenarioResult> entries) : entries_(entries) {
    for (const ScenarioResult& entry : entries) {
      if (entry.frames.size() > frames_.size()) frames_ = entry.frames;
      if (!entry.passed() && !failed_at_) failed_at_ = entry.failures.front().frame;
    }
    // Of a long scenario, the stretch around its first failure is shown.
    shown_ = std::min(frames_.size(), MAX_STRIP_FRAMES);
    const std::size_t center = failed_at_.value_or(entries.front().first_stirred_frame + shown_ / 2);
    first_ = std::min(center - std::min(center, shown_ / 2), frames_.size() - shown_);
  }

  std::string html(const std::string& id, bool open) {
    std::string rows = "<tr><th>frame</th>";
    for (const FrameResult& frame : frames_.subspan(first_, shown_)) {
      rows += fmt::format("<th{}>{}</th>", frame.edit.empty() ? "" : " title=\"" + escaped(frame.edit) + "\"",
                          frame.frame);
    }
    rows += "</tr>\n";
    for (const ScenarioResult& entry : entries_) rows += policy_rows(entry);
    // The Tab key stops at one cell, which is the first stale one if there is any.
    const std::size_t stale = rows.find("<td class=\"stale");
    if (const std::size_t stop = stale != std::string::npos ? stale : rows.find("<td");
        stop != std::string::npos)
      rows.insert(stop + 3, " tabindex=\"0\"");
    std::string legend;
    for (const auto& [color, reason] : reasons_)
      legend += fmt::format(R"(<li><i class="r{}"></i>{}</li>)", color, escaped(reason));
    if (stale != std::string::npos) legend += R"(<li><i class="stale">!</i>stale</li>)";
    if (has_late_) legend += R"(<li><i class="late"></i>late, within the allowed age</li>)";
    if (shown_ < frames_.size())
      notes_.insert(fmt::format("{} of {} frames are shown.", shown_, frames_.size()));
    std::string notes;
    for (const std::string& note : notes_) notes += element("p", note);
    return fmt::format(
        "<details class=\"redraws\" id=\"{}\"{}><summary>{}{}</summary><ul class=\"legend\">{}</ul><div "
        "class=\"scroll\">"
        "<table class=\"strip\">{}</table></div><output></output>{}</details>\n",
        id, open ? " open" : "", escaped(entries_.front().name), standing(), legend, rows, notes);
  }

 private:
  [[nodiscard]] std::string standing() const {
    if (failed_at_) return " <b class=\"bad\">failed</b>";
    if (std::ranges::none_of(entries_, &ScenarioResult::tested))
      return " <b>untested</b>: " + escaped(entries_.front().untested);
    AgeSummary ages;
    for (const ScenarioResult& entry : entries_) ages += entry.ages.value_or(AgeSummary());
    return ages.late_texels > 0 ? ": " + ages_text(ages) : "";
  }

  /// Of too many lights, the stale ones come first.
  std::vector<std::string> shown_lights(const ScenarioResult& entry) {
    std::vector<std::string> lights = entry.lights;
    if (lights.size() <= MAX_STRIP_LIGHTS) return lights;
    std::set<std::string> stale;
    for (const FrameResult& frame : entry.frames) {
      for (const LightFaces& light : frame.stale) stale.insert(light.light);
    }
    std::ranges::stable_partition(lights,
                                  [&stale](const std::string& light) { return stale.contains(light); });
    notes_.insert(fmt::format("{} of {} lights are shown.", MAX_STRIP_LIGHTS, lights.size()));
    lights.resize(MAX_STRIP_LIGHTS);
    return lights;
  }

  std::string policy_rows(const ScenarioResult& entry) {
    std::string rows;
    const std::string policy = entry.cache + (entry.recorder == "direct" ? " (direct)" : "");
    for (const std::string& light : shown_lights(entry)) {
      rows +=
          fmt::format(R"(<tr><th scope="row"><div>{}: {}</div></th>)", element("b", policy), escaped(light));
      for (std::size_t frame = first_; frame < std::min(first_ + shown_, entry.frames.size()); ++frame) {
        rows += cell(entry.frames[frame], light);
      }
      rows += "</tr>\n";
    }
    return rows;
  }

  std::string cell(const FrameResult& frame, const std::string& light) {
    const LightFaces* redrawn = faces_of(frame.redrawn, light);
    const LightFaces* stale = faces_of(frame.stale, light);
    if (redrawn == nullptr && stale == nullptr) return "<td></td>";
    std::vector<std::string> lines;
    const RedrawCause* largest = nullptr;
    for (const RedrawCause& cause : frame.causes) {
      if (cause.light != light) continue;
      lines.push_back(fmt::format("{}: {}{}{}", fmt::join(cause.faces, " "), cause.reason,
                                  cause.culprit.empty() ? "" : ", ", cause.culprit));
      if (largest == nullptr || cause.texels > largest->texels) largest = &cause;
    }
    for (const TileEvent& tile : frame.tiles) {
      if (tile.light == light) lines.push_back(tile_event_text(tile));
    }
    std::string kind;
    std::string text = redrawn != nullptr ? std::to_string(redrawn->faces.size()) : "";
    const LightFaces* late = faces_of(frame.late, light);
    if (late != nullptr && stale != nullptr && *late == *stale) {
      lines.push_back(fmt::format("{}: late, within the allowed age", fmt::join(late->faces, " ")));
      kind = "late";
      has_late_ = true;
    } else if (stale != nullptr) {
      lines.push_back(fmt::format("{}: STALE", fmt::join(stale->faces, " ")));
      kind = "stale";
      text += "!";
    }
    if (redrawn != nullptr) {
      const std::string reason = largest != nullptr ? largest->reason : "redrawn";
      kind += fmt::format("{}r{}", kind.empty() ? "" : " ",
                          reasons_.emplace(reason_color(reason), reason).first->first);
    }
    return fmt::format(R"(<td class="{}" title="{}">{}</td>)", kind,
                       escaped(fmt::to_string(fmt::join(lines, "\n"))), text);
  }

  std::span<const ScenarioResult> entries_;
  std::span<const FrameResult> frames_;
  std::optional<std::uint32_t> failed_at_;
  std::size_t first_ = 0;
  std::size_t shown_ = 0;
  std::set<std::pair<std::uint32_t, std::string>> reasons_;
  bool has_late_ = false;
  std::set<std::string> notes_;
};

/// Empty where the first screen has named the only device.
std::string check_heading(const Results& results, const CheckResult& check) {
  if (results.checks.size() == 1) return "";
  return element("h3", fmt::format("{}, {}{}", check.environment.device, check.environment.driver,
                                   check.blind.empty() ? "" : "; policies blind to " + check.blind));
}

}  // namespace

std::string coverage_section(const Results& results) {
  std::string html;
  for (const CheckResult& check : results.checks) {
    html += check_heading(results, check) + "<ul>";
    for (const std::string& line : coverage_lines(check)) html += element("li", line);
    for (const ScenarioResult& entry : check.scenarios) {
      for (const std::string& line : engine_remarks(entry)) html += element("li", entry.name + ": " + line);
    }
    html += "</ul>\n";
  }
  return html;
}

std::string waste_section(const Results& results) {
  std::string tables;
  for (const CheckResult& check : results.checks) {
    if (const Table table = waste_table(check); !table.rows.empty())
      tables += check_heading(results, check) + html_table(table);
  }
  if (tables.empty()) return "";
  return "<p>Waste is what a policy redrew after frame 0, divided by what really changed, so 1× is ideal. "
         "Box waste divides by the smallest rectangle around each face's changes, and can be below 1× where "
         "those lie far apart. A policy that left a map stale gets no score.</p>\n" +
         tables;
}

std::string redraws_section(const Results& results) {
  if (results.checks.empty()) return "";
  std::string html =
      "<p>A row for each light and a column for each frame. The number counts the faces or cascades that "
      "were redrawn, and "
      "the colour gives the main reason. An underlined frame has an edit.</p>\n";
  for (std::size_t position = 0; position < results.checks.size(); ++position) {
    const CheckResult& check = results.checks[position];
    html += check_heading(results, check);
    if (check.engine) {
      html += element("p", check.engine->title() + " does not tell what it redraws.");
      continue;
    }
    for (auto first = check.scenarios.begin(); first != check.scenarios.end();) {
      const auto end = std::find_if(first, check.scenarios.end(), [&first](const ScenarioResult& entry) {
        return entry.name != first->name;
      });
      html += RedrawStrips({first, end})
                  .html(redraws_id(position, first->name), first == check.scenarios.begin());
      first = end;
    }
  }
  return html;
}

}  // namespace shadowbench
