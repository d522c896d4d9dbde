// The page's section on failures, with their pictures inside it.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/markup.hpp"
#include "report/page/page.hpp"
#include "report/page/page_pictures.hpp"

namespace shadowbench {
namespace {

std::string command_box(std::string_view purpose, const std::string& command) {
  if (command.empty()) return "";
  return fmt::format(R"({}<div class="command">{}<button type="button">Copy</button></div>)",
                     element("p", purpose), element("pre", command));
}

/// The lit view first, as it shows what a player would see.
std::string case_pictures(const FailureCase& one, FailurePictures& pictures) {
  std::string view;
  std::string maps;
  std::size_t pictured = 0;
  for (const FailureImages& images : one.failure.images) {
    if (images.subject == "view, side by side") continue;
    const auto stale = std::ranges::find(one.stale, images.subject, &LightFaces::light);
    if (stale != one.stale.end()) {
      ++pictured;
      maps += pictures.html(images, fmt::format("The map of {}, stale in {}", in_quotes(stale->light),
                                                fmt::join(stale->faces, " ")));
    } else if (images.subject == "view") {
      view += pictures.html(images, "The lit view");
    } else {
      maps += pictures.html(images, "Pictures of " + in_quotes(images.subject));
    }
  }
  if (pictured < one.stale.size())
    maps += element("p", fmt::format("The results hold no picture of {}.",
                                     counted(one.stale.size() - pictured, "other stale light")));
  return view + maps;
}

std::string case_html(const FailureCase& one, bool open, FailurePictures& pictures) {
  std::string title = element("b", one.name);
  if (!one.caches.empty())
    title += escaped(fmt::format(", frame {}, under {}", one.failure.frame, list_text(one.caches)));
  return fmt::format(
      "<details class=\"failure\"{}><summary>{}</summary>{}{}{}<div class=\"gallery\">{}</div>{}</details>\n",
      open ? " open" : "", title, element("p", one.failure.message),
      command_box("To reproduce it:", one.failure.reproduce),
      command_box("If the new picture is right:", one.failure.approve), case_pictures(one, pictures),
      one.redraws.empty()
          ? ""
          : fmt::format(R"(<p><a href="#{}">What was redrawn on each frame</a></p>)", one.redraws));
}

}  // namespace

std::string failures_section(std::span<const FailureGroup> groups) {
  constexpr std::size_t MOST_UNFOLDED = 4;
  FailurePictures pictures;
  std::vector<std::string> firsts(groups.size());
  std::vector<std::string> others(groups.size());
  std::size_t most = 0;
  for (const FailureGroup& group : groups) most = std::max(most, group.cases.size());
  // The groups take turns, so that each gets pictures before the room for them runs out.
  for (std::size_t rank = 0; rank < most; ++rank) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (rank < groups[group].cases.size())
        (rank == 0 ? firsts : others)[group] += case_html(groups[group].cases[rank], rank == 0, pictures);
    }
  }
  std::string html;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (const std::size_t cases = groups[group].cases.size(); cases > MOST_UNFOLDED) {
      others[group] =
          fmt::format("<details class=\"more\"><summary>{} more of this kind</summary>{}</details>",
                      count_figure(static_cast<double>(cases - 1)), others[group]);
    }
    html += fmt::format("<article id=\"{}\">{}{}{}</article>\n", group_id(group),
                        element("h3", groups[group].title), firsts[group], others[group]);
  }
  return html;
}

}  // namespace shadowbench
