#include "plugin/view_adapter.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <shadow_cache/culler.hpp>
#include <shadow_cache/views.hpp>

#include "plugin/policy_source.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::Operation;
using shadow_cache::Plan;
using shadow_cache::Redraw;
using shadow_cache::View;

/// Whether the views from `first` on are the faces that the light would have in some row, and which row.
std::optional<std::int32_t> row_of_views(const FrameInputs& frame, std::uint32_t light, std::uint32_t first) {
  shadow_cache::ViewGroup group = view_group(frame, light);
  const std::uint32_t row = frame.views.entries[first].tile.layer / group.count;
  if (row >= atlas_shape(frame.atlas, group.atlas).rows || first + group.count > frame.views.count)
    return std::nullopt;
  group.row = static_cast<std::int32_t>(row);
  for (std::uint32_t face = 0; face < group.count; ++face) {
    const View view = frame.views.entries[first + face];
    const View in_row = group.view(face);
    if (view.tile != in_row.tile || view.window != in_row.window || view.caster_mask != in_row.caster_mask ||
        !view.same_geometry(in_row)) {
      return std::nullopt;
    }
  }
  return group.row;
}

class ViewAdapter final : public ClosablePolicy {
 public:
  explicit ViewAdapter(std::unique_ptr<Policy> inner) : inner_(std::move(inner)) {}

  const Plan& plan(const FrameInputs& frame) override {
    uncached_.clear();
    if (frame.views.count == 0) return inner_->plan(frame);
    find_rows(frame);
    FrameInputs shown = frame;
    shown.lights.rows = rows_;
    shown.views = {};
    const Plan& theirs = inner_->plan(shown);

    plan_.clear();
    // A plan without redraws says nothing of how its policy likes to draw.
    plan_.lists_casters = theirs.lists_casters && (frame.complete || !theirs.redraws.empty());
    plan_.casters = theirs.casters;
    own_.clear();
    take_late_views(frame, theirs);
    for (const Redraw& redraw : theirs.redraws) take_redraw(frame, redraw);
    add_uncached_views(frame);
    append_own(frame);
    return plan_;
  }

  void place_tiles(const shadow_cache::TileFrame& frame, std::span<shadow_cache::Tile> tiles) override {
    inner_->place_tiles(frame, tiles);
  }

  [[nodiscard]] std::size_t bytes_kept() const override { return inner_->bytes_kept(); }
  [[nodiscard]] std::span<const std::uint32_t> uncached_views() const override { return uncached_; }
  [[nodiscard]] shadow_cache::Abilities abilities() const override {
    shadow_cache::Abilities abilities = inner_->abilities();
    abilities.views = true;
    return abilities;
  }
  void close() override { close_policy(inner_.get()); }

 private:
  /// How one layer of a row differs from what the inner policy takes it to hold.
  struct RowFace {
    std::optional<std::uint32_t> generation;
    bool wanted = true;
    /// It must be drawn whole when it is next wanted.
    bool owed = false;
    /// The inner policy has it as late on this frame.
    bool late = false;
    bool static_layer_spoiled = false;
  };

  void find_rows(const FrameInputs& frame) {
    const shadow_cache::Lights& lights = frame.lights;
    rows_.resize(lights.count);
    for (std::uint32_t light = 0; light < lights.count; ++light) rows_[light] = lights.rows[light];
    first_views_.assign(lights.count, std::nullopt);
    faces_of_views_.assign(frame.views.count, nullptr);
    for (std::uint32_t atlas = 0; atlas < shadow_cache::ATLAS_COUNT; ++atlas)
      row_faces_[atlas].resize(atlas_shape(frame.atlas, atlas).layers());

    // Views come in the order of their lights, so each search starts where the last ended.
    std::uint32_t light = 0;
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
      const View view = frame.views.entries[entry];
      if (view.tile.atlas >= shadow_cache::ATLAS_COUNT || faces_of_views_[entry] != nullptr) continue;
      for (std::uint32_t tried = 0; tried < lights.count && lights.ids[light] != view.light; ++tried)
        light = (light + 1) % lights.count;
      const bool unclaimed = lights.count > 0 && rows_[light] == shadow_cache::NO_ROW;
      if (const auto row = unclaimed ? row_of_views(frame, light, entry) : std::nullopt) {
        rows_[light] = *row;
        first_views_[light] = entry;
        for (std::uint32_t face = 0; face < face_count(lights.kinds[light]); ++face)
          follow_face(frame, entry + face);
      } else if (view.tile.layer < row_faces_[view.tile.atlas].size()) {
        row_faces_[view.tile.atlas][view.tile.layer].owed = true;
      }
    }
  }

  void follow_face(const FrameInputs& frame, std::uint32_t entry) {
    const View view = frame.views.entries[entry];
    RowFace& face = row_faces_[view.tile.atlas][view.tile.layer];
    if (face.generation.value_or(view.generation) != view.generation)
      face.owed = face.static_layer_spoiled = true;
    face.generation = view.generation;
    face.late = false;
    faces_of_views_[entry] = &face;
  }

  /// The view that is this face of a light that was shown with a row.
  [[nodiscard]] std::optional<std::uint32_t> view_named(const FrameInputs& frame, std::uint32_t light,
                                                        std::uint32_t face) const {
    if (light >= frame.lights.count || face >= face_count(frame.lights.kinds[light])) return std::nullopt;
    const std::optional<std::uint32_t> first = first_views_[light];
    return first ? std::optional(*first + face) : std::nullopt;
  }

  /// A light that does not exist must not pass for a view.
  static std::uint32_t still_named(const FrameInputs& frame, std::uint32_t light) {
    return light < frame.lights.count ? light : std::max(light, frame.lights.count + frame.views.count);
  }

  void take_late_views(const FrameInputs& frame, const Plan& theirs) {
    for (shadow_cache::LateView late : theirs.late) {
      late.light = still_named(frame, late.light);
      if (const std::optional<std::uint32_t> entry = view_named(frame, late.light, late.face)) {
        RowFace& face = *faces_of_views_[*entry];
        face.late = true;
        // It cannot know that a view must be right on the frame that it is wanted again.
        face.owed = face.owed || !face.wanted || frame.views.entries[*entry].wanted == 0;
        if (face.owed) continue;
        late.light = frame.lights.count + *entry;
        late.face = 0;
      }
      plan_.late.push_back(late);
    }
  }

  void take_redraw(const FrameInputs& frame, Redraw redraw) {
    redraw.light = still_named(frame, redraw.light);
    const std::optional<std::uint32_t> entry = view_named(frame, redraw.light, redraw.face);
    if (!entry) {
      plan_.redraws.push_back(redraw);
      return;
    }
    redraw.light = frame.lights.count + *entry;
    redraw.face = 0;
    const View view = frame.views.entries[*entry];
    RowFace& face = *faces_of_views_[*entry];
    if (redraw.operation == Operation::redraw_static) {
      face.static_layer_spoiled =
          view.wanted == 0 || (face.static_layer_spoiled && redraw.rect != view.window);
      if (view.wanted != 0) plan_.redraws.push_back(redraw);
      return;
    }
    face.owed = face.owed || view.wanted == 0 ||
                (redraw.operation == Operation::restore && face.static_layer_spoiled);
    if (!face.owed) plan_.redraws.push_back(redraw);
  }

  void add_uncached_views(const FrameInputs& frame) {
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
      const View view = frame.views.entries[entry];
      RowFace* const face = faces_of_views_[entry];
      if (face != nullptr) face->wanted = view.wanted != 0;
      if (view.wanted == 0 || (face != nullptr && !face->owed)) continue;
      // Until it catches up, the inner policy would name geometry that the texels no longer have.
      if (face != nullptr) face->owed = face->late;
      uncached_.push_back(entry);
      own_.redraws.push_back({.light = frame.lights.count + entry,
                              .rect = view.window,
                              .cause = {shadow_cache::Reason::uncached}});
    }
    // A face that turned out to be owed may have had earlier redraws taken.
    std::erase_if(plan_.redraws, [&](const Redraw& redraw) {
      return redraw.operation != Operation::redraw_static && redraw.light >= frame.lights.count &&
             std::ranges::binary_search(uncached_, redraw.light - frame.lights.count);
    });
  }

  void append_own(const FrameInputs& frame) {
    if (own_.redraws.empty()) return;
    const Plan& listed = plan_.lists_casters ? culler_.with_casters(frame, own_) : own_;
    for (Redraw redraw : listed.redraws) {
      redraw.first_caster += static_cast<std::uint32_t>(plan_.casters.size());
      plan_.redraws.push_back(redraw);
    }
    plan_.casters.insert(plan_.casters.end(), listed.casters.begin(), listed.casters.end());
  }

  std::unique_ptr<Policy> inner_;
  /// By layer.
  std::array<std::vector<RowFace>, shadow_cache::ATLAS_COUNT> row_faces_;

  // This frame's, by light and by view.
  std::vector<std::int32_t> rows_;
  std::vector<std::optional<std::uint32_t>> first_views_;
  std::vector<RowFace*> faces_of_views_;

  std::vector<std::uint32_t> uncached_;
  shadow_cache::Culler culler_;
  Plan own_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<shadow_cache::Policy> with_views(std::unique_ptr<shadow_cache::Policy> policy) {
  if (policy->abilities().views) return policy;
  return std::make_unique<ViewAdapter>(std::move(policy));
}

}  // namespace shadowbench
