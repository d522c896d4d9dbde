#include "render/atlas_ages.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "gpu/buffer.hpp"
#include "render/shadows/shadow_pass.hpp"

namespace shadowbench {
namespace {

/// Atlas, layer, x, y and size.
using TilePlace = std::array<std::uint32_t, 5>;

TilePlace place_of(const shadow_cache::Tile& tile) {
  return {tile.atlas, tile.layer, tile.x, tile.y, tile.size};
}

TexelAges::Area area_of(const TilePlace& place) {
  return {place[2], place[3], place[4], place[4]};
}

std::size_t bytes_of(const TilePlace& place) {
  return std::size_t{place[4]} * place[4] * sizeof(float);
}

}  // namespace

/// Copies tiles of one set of atlases to the host, one after another.
class TileReader {
 public:
  explicit TileReader(const Device& device)
      : buffer_(device, VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer) {}

  void record(VkCommandBuffer commands, const Atlases& atlases, std::span<const TilePlace> places) {
    std::map<std::uint32_t, std::vector<VkBufferImageCopy>> copies;
    std::size_t bytes = 0;
    for (const TilePlace& place : places) {
      const auto& [atlas, layer, x, y, size] = place;
      copies[atlas].push_back({.bufferOffset = bytes,
                               .imageSubresource = atlases.image(atlas).layer(layer),
                               .imageOffset = {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), 0},
                               .imageExtent = {size, size, 1}});
      bytes += bytes_of(place);
    }
    buffer_.reserve(bytes);
    taken_ = 0;
    for (const auto& [atlas, regions] : copies) {
      const DeviceImage& image = atlases.image(atlas);
      image.transition(commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
      vkCmdCopyImageToBuffer(commands, image.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer_.handle(),
                             static_cast<std::uint32_t>(regions.size()), regions.data());
      image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, ATLAS_LAYOUT);
    }
  }

  /// Once the commands have run, gives the tiles in their order.
  TexelAges::Texels take(const TilePlace& place) {
    return {buffer_.mapped<std::byte>() + std::exchange(taken_, taken_ + bytes_of(place)), bytes_of(place)};
  }

 private:
  Buffer buffer_;
  std::size_t taken_ = 0;
};

class AtlasAges::Judge {
 public:
  explicit Judge(Device& device) : commands_(device), actual_(device), expected_(device) {}

  const std::vector<FaceLateness>& judge(const Atlases& expected, const Atlases& cached,
                                         const FrameViews& views, const shadow_cache::Plan& plan,
                                         std::span<const FaceDifference> differing) {
    if (std::exchange(layout_, cached.layout()) != cached.layout()) {
      layers_.clear();
      faces_.clear();
    }
    const std::vector<PlacedFace> placed = views.faces();
    const auto place = [&placed](FaceId face) {
      return place_of(std::ranges::lower_bound(placed, face, std::less<FaceId>())->tile);
    };
    list_faces(placed, cached);
    for (const shadow_cache::Redraw& redraw : plan.redraws)
      faces_.at(place(views.face_of(redraw.light, redraw.face))).needs_reading = true;
    for (const FaceDifference& face : differing) {
      Face& listed = faces_.at(place({face.light, face.face}));
      listed.needs_reading = listed.differs = true;
    }
    read_and_judge(expected, cached);
    found_.clear();
    for (const FaceDifference& face : differing)
      found_.push_back({faces_.at(place({face.light, face.face})).lateness, face.light, face.face});
    repeats_ = 0;
    return found_;
  }

  const std::vector<FaceLateness>& repeat() {
    ++repeats_;
    for (FaceLateness& face : found_) face.grow_older();
    return found_;
  }

 private:
  struct Face {
    bool needs_reading = false;
    bool differs = false;
    /// Whether it differed when it was last wanted, on an earlier frame.
    bool differed = false;
    Lateness lateness;
  };

  TexelAges& layer_of(const TilePlace& place, const Atlases& atlases) {
    const std::uint32_t side = atlases.image(place[0]).shape().width;
    return layers_.try_emplace({place[0], place[1]}, side, side, std::bit_cast<std::uint32_t>(NEVER_DRAWN))
        .first->second;
  }

  /// A face that differed is read again even if it is right now, to end its ages. One that is not wanted
  /// keeps them as they are.
  void list_faces(std::span<const PlacedFace> placed, const Atlases& atlases) {
    const std::map<TilePlace, Face> before = std::exchange(faces_, {});
    for (const PlacedFace& face : placed) {
      const TilePlace place = place_of(face.tile);
      const auto known = before.find(place);
      if (known == before.end()) layer_of(place, atlases).restart(area_of(place));
      const bool differed = known != before.end() && (known->second.differs || known->second.differed);
      (face.wanted ? faces_[place].needs_reading : faces_[place].differed) = differed;
    }
  }

  void read_and_judge(const Atlases& expected, const Atlases& cached) {
    // So that reading a large atlas takes little memory.
    constexpr std::size_t MOST_BYTES = std::size_t{64} << 20U;
    for (auto next = faces_.begin(); next != faces_.end();) {
      std::vector<TilePlace> read;
      std::vector<TilePlace> differing;
      for (std::size_t bytes = 0; next != faces_.end() && bytes < MOST_BYTES; ++next) {
        if (!next->second.needs_reading) continue;
        read.push_back(next->first);
        if (next->second.differs) differing.push_back(next->first);
        bytes += bytes_of(next->first);
      }
      if (read.empty()) return;
      commands_.run([&](VkCommandBuffer commands) {
        actual_.record(commands, cached, read);
        expected_.record(commands, expected, differing);
        make_visible_to_host(commands);
      });
      for (const TilePlace& place : read) {
        Face& face = faces_.at(place);
        const TexelAges::Texels actual = actual_.take(place);
        face.lateness =
            layer_of(place, cached)
                .judge(area_of(place), actual, face.differs ? expected_.take(place) : actual, repeats_);
      }
    }
  }

  Commands commands_;
  TileReader actual_;
  TileReader expected_;
  std::optional<shadow_cache::AtlasLayout> layout_;
  /// By atlas and layer.
  std::map<std::pair<std::uint32_t, std::uint32_t>, TexelAges> layers_;
  std::map<TilePlace, Face> faces_;
  std::vector<FaceLateness> found_;
  std::uint32_t repeats_ = 0;
};

AtlasAges::AtlasAges(Graphics& graphics) : judge_(std::make_unique<Judge>(graphics.device())) {}

AtlasAges::~AtlasAges() = default;

const std::vector<FaceLateness>& AtlasAges::judge(const ShadowMaps& expected, const ShadowMaps& cached,
                                                  const shadow_cache::Plan& plan,
                                                  std::span<const FaceDifference> differing) {
  return judge_->judge(expected.pass().atlases(), cached.pass().atlases(), cached.views(), plan, differing);
}

const std::vector<FaceLateness>& AtlasAges::repeat() {
  return judge_->repeat();
}

}  // namespace shadowbench
