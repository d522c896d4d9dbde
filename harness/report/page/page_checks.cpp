// The page's sections on what `check` found: waste, and what was redrawn on each frame.
#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/age_report.hpp"
#include "report/check_coverage.hpp"
#include "report/check_report.hpp"
#include "report/markup.hpp"
#include "report/page/page.hpp"
#include "report/page/plots.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t MAX_STRIP_FRAMES = 120;
constexpr std::size_t MAX_STRIP_LIGHTS = 32;

const LightFaces* faces_of(const std::vector<LightFaces>& list, const std::string& light) {
  const auto found =
      std::find_if(list.begin(), list.end(), [&](const LightFaces& one) { return one.light == light; });
  return found == list.end() ? nullptr : &*found;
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

  std::string html(bool open) {
    std::string rows = "<tr><th></th><th>frame</th>";
    std::string edits;
    for (const FrameResult& frame : frames_.subspan(first_, shown_)) {
      rows += fmt::format("<th>{}</th>", frame.frame);
      if (!frame.edit.empty())
        edits += element("li", fmt::format("Frame {} edits {}", frame.frame, frame.edit));
    }
    rows += "</tr>\n";
    for (const ScenarioResult& entry : entries_) rows += policy_rows(entry);
    std::string legend;
    for (std::size_t color = 0; color < reasons_.size(); ++color) {
      legend += fmt::format(R"(<li><i class="{}"></i>{}</li>)", color_class(color), escaped(reasons_[color]));
    }
    if (shown_ < frames_.size())
      edits += fmt::format("<li>{} of {} frames are shown.</li>", shown_, frames_.size());
    return fmt::format(
        "<details{}><summary>{}{}</summary><div class=\"scroll\"><table class=\"strip\">{}</table></div>"
        "<ul class=\"legend\">{}</ul><ul class=\"edits\">{}</ul></details>\n",
        open || failed_at_ ? " open" : "", escaped(entries_.front().name), standing(), rows, legend, edits);
  }

 private:
  [[nodiscard]] std::string standing() const {
    if (failed_at_) return " <b class=\"bad\">failed</b>";
    if (std::ranges::any_of(entries_, &ScenarioResult::tested)) return "";
    return " <b>untested</b>: " + escaped(entries_.front().untested);
  }

  std::string policy_rows(const ScenarioResult& entry) {
    std::string rows;
    std::string policy = entry.cache + (entry.recorder == "direct" ? " (direct)" : "");
    for (const std::string& light :
         std::span(entry.lights).first(std::min(entry.lights.size(), MAX_STRIP_LIGHTS))) {
      rows += "<tr>" + element("th", std::exchange(policy, "")) + element("th", light);
      for (std::size_t frame = first_; frame < std::min(first_ + shown_, entry.frames.size()); ++frame) {
        rows += cell(entry.frames[frame], light);
      }
      rows += "</tr>\n";
    }
    if (entry.lights.size() <= MAX_STRIP_LIGHTS) return rows;
    return rows +
           fmt::format("<tr><th></th><th>{} more lights</th></tr>\n", entry.lights.size() - MAX_STRIP_LIGHTS);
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
    if (redrawn != nullptr)
      kind = color_class(reason_color(largest != nullptr ? largest->reason : "redrawn"));
    const LightFaces* late = faces_of(frame.late, light);
    if (late != nullptr && stale != nullptr && *late == *stale) {
      lines.push_back(fmt::format("{}: late, within the allowed age", fmt::join(late->faces, " ")));
      kind += " late";
    } else if (stale != nullptr) {
      lines.push_back(fmt::format("{}: STALE", fmt::join(stale->faces, " ")));
      kind += " stale";
    }
    return fmt::format(R"(<td class="{}" title="{}">{}</td>)", kind,
                       escaped(fmt::to_string(fmt::join(lines, "\n"))),
                       redrawn != nullptr ? std::to_string(redrawn->faces.size())
                       : late != nullptr  ? ""
                                          : "!");
  }

  std::size_t reason_color(const std::string& reason) {
    if (std::find(reasons_.begin(), reasons_.end(), reason) == reasons_.end()) reasons_.push_back(reason);
    return static_cast<std::size_t>(std::find(reasons_.begin(), reasons_.end(), reason) - reasons_.begin());
  }

  std::span<const ScenarioResult> entries_;
  std::span<const FrameResult> frames_;
  std::optional<std::uint32_t> failed_at_;
  std::size_t first_ = 0;
  std::size_t shown_ = 0;
  std::vector<std::string> reasons_;
};

std::string check_heading(const CheckResult& check) {
  return element("h3", fmt::format("{}, {}{}", check.environment.device, check.environment.driver,
                                   check.blind.empty() ? "" : "; policies blind to " + check.blind));
}

}  // namespace

std::string waste_section(const Results& results) {
  if (results.checks.empty()) return "";
  std::string html =
      "<p>What each policy redrew after frame 0, over all scenarios, against what really changed: the least "
      "that any policy could redraw.</p>\n";
  for (const CheckResult& check : results.checks)
    html += check_heading(check) + html_table(waste_table(check));
  return html;
}

std::string redraws_section(const Results& results) {
  if (results.checks.empty()) return "";
  std::string html =
      "<p>A row for each light and a column for each frame. The number counts the faces redrawn, the colour "
      "gives the main reason, and a red frame marks a stale map. A dashed one marks a map that is late "
      "within its allowed age. Point at a cell for faces and "
      "culprits.</p>\n";
  for (const CheckResult& check : results.checks) {
    html += check_heading(check) + "<ul>";
    for (const std::string& line : coverage_lines(check)) html += element("li", line);
    html += "</ul>\n";
    for (auto first = check.scenarios.begin(); first != check.scenarios.end();) {
      const auto end = std::find_if(first, check.scenarios.end(), [&first](const ScenarioResult& entry) {
        return entry.name != first->name;
      });
      html += RedrawStrips({first, end}).html(first == check.scenarios.begin());
      first = end;
    }
  }
  return html;
}

}  // namespace shadowbench
