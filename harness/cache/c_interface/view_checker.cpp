#include "c_interface/view_checker.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <tuple>

#include "c_interface/refusal.hpp"
#include "shadow_cache/views.hpp"

namespace shadow_cache {
namespace {

void refuse_broken_view(std::uint32_t entry, const View& view) {
  const auto& [atlas, layer, x, y, size] = view.tile;
  const Rect& window = view.window;
  if (view.projection > Projection::orthographic)
    refuse("view", entry, "is neither perspective nor orthographic");
  if (view.projection == Projection::perspective && view.near_plane <= 0)
    refuse("view", entry, "is a perspective one whose near_plane is not above 0");
  if (size == 0 || size > MAX_TILE_SIZE)
    refuse("view", entry, "has a tile whose size is not from 1 to 32768");
  if (std::max(x, y) > std::numeric_limits<std::uint32_t>::max() - size)
    refuse("view", entry, "has a tile that no atlas can hold");
  if (window.empty() || std::uint64_t{window.x} + window.width > size ||
      std::uint64_t{window.y} + window.height > size)
    refuse("view", entry, "has a window that is empty or leaves its tile");
}

[[noreturn]] void refuse_overlap(const FrameInputs& frame, std::uint32_t one, std::uint32_t other) {
  const auto [first, second] = std::minmax(one, other);
  const std::uint32_t lights = frame.lights.count;
  refuse("view", second - lights,
         first < lights ? "lies in the row of light " + std::to_string(first)
                        : "has a window that overlaps that of view " + std::to_string(first - lights));
}

}  // namespace

void ViewChecker::refuse_broken(const FrameInputs& frame) {
  const Column<View>& entries = frame.views.entries;
  for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
    const View view = entries[entry];
    refuse_broken_view(entry, view);
    for (std::uint32_t next = entry; next > 0 && entries[next - 1].tile == view.tile; --next) {
      const std::uint32_t earlier = next - 1;
      if (!view.window.within(entries[earlier].window).empty())
        refuse_overlap(frame, frame.lights.count + earlier, frame.lights.count + entry);
    }
  }

  list_areas(frame, false);
  if (areas_ == separate_tiles_) return;
  separate_tiles_ = areas_;
  if (first_overlap()[0] == nullptr) return;
  separate_tiles_.clear();
  list_areas(frame, true);
  if (const auto [one, other] = first_overlap(); one != nullptr)
    refuse_overlap(frame, one->owner, other->owner);
}

void ViewChecker::list_areas(const FrameInputs& frame, bool windows) {
  areas_.clear();
  for_each_view_group(frame, [this](std::uint32_t light, const ViewGroup& group) {
    for (std::uint32_t face = 0; face < group.count; ++face)
      areas_.push_back({group.atlas, group.tile(face).layer, group.tile(face).whole(), light});
  });
  const std::size_t in_rows = areas_.size();
  for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
    const View view = frame.views.entries[entry];
    const Area area = {view.tile.atlas, view.tile.layer,
                       view.tile.in_layer(windows ? view.window : view.tile.whole()),
                       frame.lights.count + entry};
    if (areas_.size() == in_rows || windows || area != areas_.back()) areas_.push_back(area);
  }
}

std::array<const ViewChecker::Area*, 2> ViewChecker::first_overlap() {
  std::ranges::sort(areas_, {},
                    [](const Area& area) { return std::tuple(area.atlas, area.layer, area.rect.x); });
  for (auto area = areas_.begin(); area != areas_.end(); ++area) {
    for (auto later = area + 1;
         later != areas_.end() && later->atlas == area->atlas && later->layer == area->layer &&
         later->rect.x < area->rect.x + area->rect.width;
         ++later) {
      if (!area->rect.within(later->rect).empty()) return {&*area, &*later};
    }
  }
  return {};
}

}  // namespace shadow_cache
