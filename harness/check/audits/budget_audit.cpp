#include "check/audits/budget_audit.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Rect;

/// Whether the rectangles together hold every texel of `area`.
bool rects_cover(std::span<const Rect> rects, const Rect& area) {
  std::vector<Rect> left = {area};
  for (const Rect& rect : rects) {
    for (const Rect& part : std::exchange(left, {})) {
      const Rect cut = part.within(rect);
      if (cut.empty()) {
        left.push_back(part);
        continue;
      }
      const std::uint32_t right = cut.x + cut.width;
      const std::uint32_t bottom = cut.y + cut.height;
      left.insert(left.end(), {{part.x, part.y, part.width, cut.y - part.y},
                               {part.x, bottom, part.width, part.y + part.height - bottom},
                               {part.x, cut.y, cut.x - part.x, cut.height},
                               {right, cut.y, part.x + part.width - right, cut.height}});
    }
    std::erase_if(left, [](const Rect& part) { return part.empty(); });
  }
  return left.empty();
}

std::string spending_text(std::uint64_t faces, std::uint64_t draws, const Budget& budget) {
  const std::string of_faces = fmt::format("{} of {} faces", faces, budget.faces);
  const std::string of_draws = fmt::format("{} of {} draws", draws, budget.draws);
  if (budget.faces > 0 && budget.draws > 0) return of_faces + " and " + of_draws;
  return budget.faces > 0 ? of_faces : of_draws;
}

}  // namespace

/// The audit of one frame.
class BudgetAudit::Frame {
 public:
  Frame(BudgetAudit& audit, const FrameViews& views, std::span<const FaceLateness> stale,
        std::span<const std::uint32_t> uncached)
      : audit_(audit), views_(views), inputs_(views.policy_inputs()), stale_(stale) {
    if (!std::exchange(audit.layout_, inputs_.atlas).keeps_contents_in(inputs_.atlas)) audit.shown_.clear();
    before_ = std::exchange(audit.shown_, {});
    for_each_view_group(inputs_, [this](std::uint32_t light, const ViewGroup& group) {
      for (std::uint32_t face = 0; face < group.count; ++face) watch({light, face});
    });
    for (std::uint32_t entry = 0; entry < inputs_.views.count; ++entry) {
      if (!std::ranges::binary_search(uncached, entry)) watch({inputs_.lights.count + entry, 0});
    }
  }

  Findings judge(const shadow_cache::Plan& plan) {
    read(plan);
    for (auto& [name, watched] : watched_) {
      judge_matrix(watched);
      judge_age(watched);
      audit_.shown_[place_of(watched.view)] = {watched.claimed(), watched.claimed_age()};
    }
    judge_moves();
    judge_spending();
    judge_idling();
    return std::move(findings_);
  }

 private:
  /// A redraw's `light` and `face`.
  using Name = std::pair<std::uint32_t, std::uint32_t>;

  /// A wanted view.
  struct Watched {
    shadow_cache::View view;
    FaceId face;
    const Shown* before = nullptr;
    /// Null if its face equals the twin's.
    const FaceLateness* stale = nullptr;
    const shadow_cache::LateView* late = nullptr;
    /// What was redrawn in the atlas.
    std::vector<Rect> rects;

    [[nodiscard]] bool moved() const { return before != nullptr && !before->drawn.same_geometry(view); }
    /// The texels that were drawn with the present geometry on earlier frames.
    [[nodiscard]] Rect kept() const {
      return before == nullptr || moved() ? Rect() : view.window.within(before->drawn.window);
    }
    [[nodiscard]] bool is_back() const { return before != nullptr && !before->wanted; }
    [[nodiscard]] bool shows_old_place() const { return late != nullptr && !late->drawn.same_geometry(view); }
    [[nodiscard]] const shadow_cache::View& claimed() const {
      return shows_old_place() && before != nullptr ? before->drawn : view;
    }
    [[nodiscard]] std::uint32_t claimed_age() const { return late != nullptr ? late->age : 0; }
    /// The views of one group move together.
    [[nodiscard]] Name group() const { return {view.light, view.group}; }
  };

  static ViewPlace place_of(const shadow_cache::View& view) {
    return {view.tile.atlas, view.tile.layer, view.tile.x, view.tile.y, view.tile.size, view.id};
  }
  static Name name_of(FaceId face) { return {face.light, face.face}; }

  void watch(Name name) {
    const shadow_cache::View view = view_of(inputs_, name.first, name.second);
    const auto before = before_.find(place_of(view));
    if (view.wanted == 0) {
      if (before != before_.end()) audit_.shown_[before->first] = {before->second.drawn, 0, false};
      return;
    }
    const FaceId face = views_.face_of(name.first, name.second);
    const auto stale = std::ranges::lower_bound(
        stale_, name_of(face), {}, [](const FaceLateness& each) { return Name(each.light, each.face); });
    const bool is_stale = stale != stale_.end() && stale->light == face.light && stale->face == face.face;
    watched_[name] = {view, face, before != before_.end() ? &before->second : nullptr,
                      is_stale ? &*stale : nullptr};
  }

  void read(const shadow_cache::Plan& plan) {
    const shadow_cache::Plan& listed = audit_.culler_.with_casters(inputs_, plan);
    for (const shadow_cache::Redraw& redraw : listed.redraws) {
      const auto watched = watched_.find({redraw.light, redraw.face});
      if (watched == watched_.end()) continue;
      if (redraw.operation != shadow_cache::Operation::redraw_static)
        watched->second.rects.push_back(redraw.rect);
      paid_.insert(name_of(watched->second.face));
      findings_.spent.draws += listed.lists_casters ? redraw.caster_count : 0;
    }
    findings_.spent.faces = paid_.size();
    for (const shadow_cache::LateView& late : plan.late) {
      const auto watched = watched_.find({late.light, late.face});
      if (watched == watched_.end() || std::exchange(watched->second.late, &late) != nullptr) {
        fail(fmt::format("lists light {}, face {} as late twice, or though it is no wanted view", late.light,
                         late.face));
        continue;
      }
      std::uint32_t& age = claimed_ages_[name_of(watched->second.face)];
      age = std::max(age, late.age);
    }
    findings_.spent.waiting = claimed_ages_.size();
  }

  void judge_matrix(Watched& watched) {
    const bool was_redrawn = !watched.rects.empty();
    watched.rects.push_back(watched.kept());
    const bool is_current = watched.stale == nullptr || rects_cover(watched.rects, watched.view.window);
    if (watched.shows_old_place()) {
      if (was_redrawn || watched.before == nullptr ||
          !watched.before->drawn.same_geometry(watched.late->drawn))
        fail(fmt::format("gives a matrix for {} that its texels were not drawn with", text(watched.face)));
    } else if (!is_current && watched.moved()) {
      fail(fmt::format("gives the new matrix for {}, over texels that were drawn with the old one",
                       text(watched.face)));
    } else if (!is_current) {
      fail(fmt::format("puts off texels of {} that have never been drawn", text(watched.face)));
    }
  }

  void judge_age(const Watched& watched) {
    const std::uint32_t age = watched.claimed_age();
    const std::uint32_t most =
        std::min((watched.before != nullptr ? watched.before->age : 0) + 1, inputs_.budget.max_age);
    if (age > most)
      fail(fmt::format("gives {} an age of {}, where it can be {} at most", text(watched.face), age, most));
    if (watched.stale == nullptr) return;
    const auto claimed = claimed_ages_.find(name_of(watched.face));
    const std::uint32_t of_face = claimed != claimed_ages_.end() ? claimed->second : 0;
    if (watched.stale->oldest > of_face)
      fail(fmt::format("gives {} an age of {}, and the twin shows {}", text(watched.face), of_face,
                       watched.stale->oldest));
    if (watched.is_back())
      fail(fmt::format("leaves {} late on the frame that it is wanted again", text(watched.face)));
  }

  void judge_moves() {
    std::map<Name, FaceId> left_behind;
    for (const auto& [name, watched] : watched_) {
      if (watched.shows_old_place()) left_behind.emplace(watched.group(), watched.face);
      if (watched.moved()) moved_.insert(watched.group());
    }
    for (const auto& [name, watched] : watched_) {
      const auto other = left_behind.find(watched.group());
      if (other != left_behind.end() && !watched.shows_old_place())
        fail(fmt::format("updates half of a light that moved: {} shows the new place, and {} the old",
                         text(watched.face), text(other->second)));
    }
  }

  [[nodiscard]] bool fits(std::uint64_t faces, std::uint64_t draws) const {
    const Budget& budget = inputs_.budget;
    return (budget.faces == 0 || faces <= budget.faces) && (budget.draws == 0 || draws <= budget.draws);
  }

  void judge_spending() {
    Spending& spent = findings_.spent;
    spent.overran = !fits(spent.faces, spent.draws);
    if (!spent.overran) return;
    std::set<Name> could_wait = paid_;
    for (const auto& [name, watched] : watched_) {
      if (watched.kept() != watched.view.window || watched.is_back() || moved_.contains(watched.group()) ||
          watched.before->age >= inputs_.budget.max_age)
        could_wait.erase(name_of(watched.face));
    }
    if (could_wait.empty()) return;
    fail(fmt::format("overspends: it uses {}, though {} could have waited",
                     spending_text(spent.faces, spent.draws, inputs_.budget),
                     text({could_wait.begin()->first, could_wait.begin()->second})));
  }

  /// Windows are ignored, since a cache may cull by a view's matrix alone.
  std::vector<shadow_cache::Redraw> late_views_drawn_whole(bool with_casters) {
    shadow_cache::Plan whole;
    for (const auto& [name, watched] : watched_) {
      if (watched.late != nullptr)
        whole.redraws.push_back(
            {.light = name.first, .face = name.second, .rect = watched.view.tile.whole()});
    }
    if (!with_casters || whole.redraws.empty()) return whole.redraws;
    std::vector<shadow_cache::View> views;
    for (std::uint32_t entry = 0; entry < inputs_.views.count; ++entry) {
      shadow_cache::View& view = views.emplace_back(inputs_.views.entries[entry]);
      view.window = view.tile.whole();
    }
    shadow_cache::FrameInputs inputs = inputs_;
    inputs.views.entries = views;
    return audit_.culler_.with_casters(inputs, whole).redraws;
  }

  void judge_idling() {
    // A face may be redrawn in this many rectangles, each with every caster of the face.
    constexpr std::uint64_t MOST_RECTANGLES = 4;
    struct Job {
      FaceId first;
      std::set<Name> unpaid;
      std::uint64_t draws = 0;
    };
    const Spending& spent = findings_.spent;
    const bool counts_draws = inputs_.budget.draws > 0;
    if (spent.overran || (counts_draws && !inputs_.complete)) return;
    std::map<std::pair<Name, Name>, Job> jobs;
    for (const shadow_cache::Redraw& redraw : late_views_drawn_whole(counts_draws)) {
      const Name name = {redraw.light, redraw.face};
      const Watched& watched = watched_.at(name);
      Job& job = jobs.try_emplace({watched.group(), moved_.contains(watched.group()) ? Name() : name},
                                  Job{watched.face})
                     .first->second;
      if (!paid_.contains(name_of(watched.face))) job.unpaid.insert(name_of(watched.face));
      job.draws += MOST_RECTANGLES * redraw.caster_count;
    }
    for (const auto& [names, job] : jobs) {
      if (fits(spent.faces + job.unpaid.size(), spent.draws + job.draws))
        fail(fmt::format("idles: it uses {}, and leaves {} waiting, which would fit",
                         spending_text(spent.faces, spent.draws, inputs_.budget), text(job.first)));
    }
  }

  [[nodiscard]] std::string text(FaceId face) const {
    const LightState& light = views_.state().lights[face.light];
    return fmt::format("light {} {}", in_quotes(light.name), face_name(light, face.face));
  }

  void fail(std::string promise) {
    if (findings_.broken.empty()) findings_.broken = std::move(promise);
  }

  BudgetAudit& audit_;
  const FrameViews& views_;
  shadow_cache::FrameInputs inputs_;
  std::span<const FaceLateness> stale_;
  std::map<ViewPlace, Shown> before_;
  std::map<Name, Watched> watched_;
  /// By face: those that were drawn into, and the highest age that the plan gives to a view of each.
  std::set<Name> paid_;
  std::map<Name, std::uint32_t> claimed_ages_;
  /// The groups in which a view has another geometry than its texels had.
  std::set<Name> moved_;
  Findings findings_;
};

BudgetAudit::Findings BudgetAudit::judge(const FrameViews& views, const shadow_cache::Plan& plan,
                                         std::span<const FaceLateness> stale,
                                         std::span<const std::uint32_t> uncached) {
  return Frame(*this, views, stale, uncached).judge(plan);
}

}  // namespace shadowbench
