#include "shadow_cache/tile_packer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>

#include "views/vector_math.hpp"

namespace shadow_cache {
namespace {

[[noreturn]] void refuse_request(const TileRequest& request, const std::string& cause) {
  throw std::invalid_argument("light " + std::to_string(request.light) + " " + cause);
}

bool is_tile_size(std::uint32_t size) {
  return size != 0 && (size & (size - 1)) == 0 && size <= MAX_TILE_SIZE;
}

void validate_requests(const TileFrame& frame, std::size_t tiles) {
  if (!is_tile_size(frame.size))
    throw std::invalid_argument("the atlas's size, " + std::to_string(frame.size) +
                                ", is not a power of two up to " + std::to_string(MAX_TILE_SIZE));
  for (const TileRequest& request : frame.requests) {
    if (request.faces == 0 || request.faces > MAX_LIGHT_TILES)
      refuse_request(request, "has " + std::to_string(request.faces) + " faces");
    for (const std::uint32_t size : {request.size, request.least_size}) {
      if (!is_tile_size(size))
        refuse_request(request, "has the size " + std::to_string(size) +
                                    ", which is not a power of two up to " + std::to_string(MAX_TILE_SIZE));
    }
    if (request.least_size > request.size) refuse_request(request, "has a least size above its size");
  }
  if (tiles != frame.faces()) throw std::invalid_argument("there must be one tile for each face");
}

std::uint32_t capped_size(const TileRequest& request, std::uint32_t cap) {
  return std::max(std::min(request.size, cap), request.least_size);
}

/// The largest limit on sizes under which all wanted lights fit, if any does.
std::uint32_t fitting_size_cap(const TileFrame& frame) {
  std::uint32_t cap = frame.size;
  while (cap > 1) {
    std::uint64_t area = 0;
    std::uint32_t largest_flexible = 0;
    for (const TileRequest& request : frame.requests) {
      if (request.wanted == 0) continue;
      const std::uint64_t size = capped_size(request, cap);
      area += request.faces * size * size;
      if (size > request.least_size)
        largest_flexible = std::max(largest_flexible, static_cast<std::uint32_t>(size));
    }
    if (largest_flexible == 0 || area <= std::uint64_t{frame.size} * frame.size) break;
    cap = largest_flexible / 2;
  }
  return cap;
}

}  // namespace

void TilePacker::place(const TileFrame& frame, std::span<Tile> tiles) {
  validate_requests(frame, tiles.size());
  match_holders(frame);
  ++frame_;
  const std::uint32_t cap = fitting_size_cap(frame);
  due_.clear();
  for (std::uint32_t index = 0; index < holders_.size(); ++index) {
    if (is_due(holders_[index], frame.requests[index], cap)) due_.push_back(index);
  }
  if (!due_.empty()) serve(frame.requests);

  auto tile = tiles.begin();
  for (const Holder& holder : holders_) {
    for (std::uint32_t face = 0; face < holder.faces; ++face) {
      const auto [x, y] = holder.corners[face];
      *tile++ = holder.size > 0 ? Tile{frame.atlas, 0, x, y, holder.size} : Tile{};
    }
  }
}

void TilePacker::match_holders(const TileFrame& frame) {
  const auto matches = [](const Holder& holder, const TileRequest& request) {
    return holder.light == request.light && holder.faces == request.faces;
  };
  const bool resized = frame.size != allocator_.side();
  if (!resized && std::ranges::equal(holders_, frame.requests, matches)) return;

  std::unordered_map<std::uint32_t, std::size_t> places;
  std::vector<Holder> matched;
  for (const TileRequest& request : frame.requests) {
    if (!places.emplace(request.light, matched.size()).second) refuse_request(request, "is listed twice");
    matched.push_back({.light = request.light, .faces = request.faces});
  }
  if (resized) {
    allocator_ = TileAllocator(frame.size);
    holders_.clear();
  }
  for (const Holder& holder : holders_) {
    const auto place = places.find(holder.light);
    if (place != places.end() && matched[place->second].faces == holder.faces) {
      matched[place->second] = holder;
    } else {
      release_tiles(holder, allocator_);
    }
  }
  holders_ = std::move(matched);
}

bool TilePacker::is_due(Holder& holder, const TileRequest& request, std::uint32_t size_cap) const {
  if (request.wanted == 0) {
    holder.asked_frames = 0;
    return false;
  }
  holder.last_wanted = frame_;
  const std::uint32_t size = capped_size(request, size_cap);
  if (std::exchange(holder.asked_size, size) != size) holder.asked_frames = 0;
  holder.asked_frames += holder.asked_frames < patience_ ? 1 : 0;
  return holder.size == 0 || (holder.size != size && holder.asked_frames >= patience_);
}

void TilePacker::serve(std::span<const TileRequest> requests) {
  // Shrinking makes room, and a light without a map needs room more than one that would grow.
  const auto urgency = [&](std::uint32_t index) {
    const Holder& holder = holders_[index];
    const int need = holder.size > holder.asked_size ? 2 : holder.size == 0 ? 1 : 0;
    return std::pair(need, std::isnan(requests[index].priority) ? 0 : requests[index].priority);
  };
  std::ranges::sort(due_, [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(urgency(a), b) > std::pair(urgency(b), a);
  });

  evictable_.clear();
  for (std::uint32_t index = 0; index < holders_.size(); ++index) {
    if (holders_[index].size > 0 && holders_[index].last_wanted != frame_) evictable_.push_back(index);
  }
  std::ranges::sort(evictable_, std::greater<>(),
                    [this](std::uint32_t index) { return std::pair(holders_[index].last_wanted, index); });

  // By number of faces. What was refused to a light without tiles would be refused to the next such light.
  std::array<std::uint32_t, MAX_LIGHT_TILES + 1> refused{};
  refused.fill(~0U);
  for (const std::uint32_t index : due_) {
    Holder& holder = holders_[index];
    const std::uint32_t held = holder.size;
    const std::uint32_t least =
        held > holder.asked_size ? holder.asked_size : std::max(requests[index].least_size, held * 2);
    std::uint32_t size = holder.asked_size;
    while (size >= least && ((held == 0 && size >= refused[holder.faces]) || !try_size(holder, size))) {
      if (held == 0) refused[holder.faces] = std::min(refused[holder.faces], size);
      size /= 2;
    }
    // The wait starts again, so that growing step by step, or trying in vain, is not done on every frame.
    holder.asked_frames = 0;
  }
}

bool TilePacker::try_size(Holder& holder, std::uint32_t size) {
  if (allocator_.room_for(size) >= holder.faces) {
    release_tiles(holder, allocator_);
  } else {
    if (holder.size == 0 && evictable_.empty()) return false;
    trial_ = allocator_;
    release_tiles(holder, trial_);
    std::size_t kept = evictable_.size();
    while (trial_.room_for(size) < holder.faces) {
      if (kept == 0) return false;
      release_tiles(holders_[evictable_[--kept]], trial_);
    }
    for (; evictable_.size() > kept; evictable_.pop_back()) holders_[evictable_.back()].size = 0;
    std::swap(allocator_, trial_);
  }
  holder.size = size;
  for (std::uint32_t face = 0; face < holder.faces; ++face) {
    const Rect square = allocator_.allocate(size).value_or(Rect{});
    holder.corners[face] = {static_cast<std::uint16_t>(square.x), static_cast<std::uint16_t>(square.y)};
  }
  return true;
}

void TilePacker::release_tiles(const Holder& holder, TileAllocator& from) {
  for (std::uint32_t face = 0; holder.size > 0 && face < holder.faces; ++face)
    from.release({holder.corners[face][0], holder.corners[face][1], holder.size, holder.size});
}

std::uint32_t size_on_screen(const CameraView& camera, const Vec3& center, float range, std::uint32_t least,
                             std::uint32_t most) {
  const DoubleVec3 offset = widened(center) - camera.position;
  const double distance = std::max<double>(length(offset), range);
  const double radius_in_pixels = camera.height * 0.5 * range / (distance * camera.half_height);
  if (!(radius_in_pixels < most)) return most;
  return std::max(least, std::bit_floor(static_cast<std::uint32_t>(std::max(radius_in_pixels, 0.0))));
}

}  // namespace shadow_cache
