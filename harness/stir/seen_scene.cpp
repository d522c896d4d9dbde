#include "stir/seen_scene.hpp"

#include <algorithm>
#include <bit>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/playing/model_player.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

template <class Entry>
std::vector<const Entry*> entries_on(const Track<Entry>& track, std::uint32_t frame) {
  std::vector<const Entry*> entries(track.names.size());
  ChangeCursor<Entry> cursor(track.changes);
  while (const auto* change = cursor.take(frame)) entries[change->index] = change->entry;
  return entries;
}

/// Finds the entries behind the instances of one frame.
class EntryFinder {
 public:
  EntryFinder(const Script& script, std::uint32_t frame)
      : script_(script),
        objects_(entries_on(script.objects, frame)),
        blocks_(entries_on(script.blocks, frame)),
        model_(script.imported) {
    for (const ObjectEntry* object : objects_) {
      if (object != nullptr && object->link) model_.follow(*object);
    }
    model_.play(frame);
  }

  [[nodiscard]] SeenCaster caster(std::uint32_t id) const {
    if (id < objects_.size()) {
      const ObjectEntry& object = *objects_[id];
      const std::string& name = script_.objects.names[id];
      const auto& [position, rotation, scale] = object.transform;
      SeenCaster seen{.table = "objects", .name = name, .drawable = object};
      seen.mover = object.link ? node_mover(object.link->node)
                               : Mover{name, object.transform, glm::dmat3(1), position, rotation, scale};
      return seen;
    }
    const auto index = static_cast<std::size_t>(std::ranges::upper_bound(script_.first_block_ids, id) -
                                                script_.first_block_ids.begin() - 1);
    const BlockEntry& block = *blocks_[index];
    SeenCaster seen{.table = "blocks", .name = script_.blocks.names[index], .drawable = block};
    if (block.node) seen.mover = node_mover(*block.node);
    return seen;
  }

 private:
  [[nodiscard]] std::optional<Mover> node_mover(std::uint32_t drawn) const {
    const ImportedModel& imported = script_.imported;
    const gltf::Node& node = imported.model.nodes[drawn];
    // A skinned mesh follows patches to its owner alone, and no parent.
    const std::optional<std::uint32_t> object = imported.entries[node.skin ? node.owner : drawn].object;
    if (!object || objects_[*object] == nullptr) return std::nullopt;
    const glm::dmat4 from_world =
        glm::inverse(node.parent && !node.skin ? glm::dmat4(model_.model(*node.parent)) : imported.placement);
    const glm::dmat4 local = from_world * glm::dmat4(model_.model(drawn));
    const Transform fields{.position = local[3],
                           .scale = {glm::length(local[0]), glm::length(local[1]), glm::length(local[2])}};
    const NodeLink& link = *objects_[*object]->link;
    return Mover{script_.objects.names[*object],
                 fields,
                 glm::dmat3(from_world),
                 link.position,
                 link.rotation,
                 link.scale};
  }

  const Script& script_;
  std::vector<const ObjectEntry*> objects_;
  std::vector<const BlockEntry*> blocks_;
  ModelPlayer model_;
};

bool starts_a_name(const Script& script, const std::string& prefix) {
  const auto in = [&prefix](const auto&... tracks) {
    const auto starts = [&prefix](const std::string& name) { return name.starts_with(prefix); };
    return (std::ranges::any_of(tracks.names, starts) || ...);
  };
  return in(script.meshes, script.textures, script.materials, script.objects, script.blocks, script.lights);
}

}  // namespace

SeenScene::SeenScene(const std::shared_ptr<const Scenario>& scenario) {
  World world(scenario);
  while (world.state().frame + 1 < scenario->frames) world.advance();
  state_ = world.state();
  // --size can give a sun any size, and a step only a power of two.
  for (LightState& light : state_.lights) {
    if (light.sun) light.sun->size = std::bit_floor(light.sun->size);
  }
  const auto has_lods = [](const ObjectEntry& object) { return object.lods != nullptr; };
  follows_camera_ = state_.camera && (state_.sun_atlas.rows > 0 || state_.camera->cull_lights ||
                                      std::ranges::any_of(scenario->script->objects.versions, has_lods));

  const EntryFinder finder(*scenario->script, state_.frame);
  for (const Sight& sight : find_sights(state_)) {
    SeenCaster& caster = casters_.emplace_back(finder.caster(state_.casters.ids[sight.slot]));
    caster.sight = sight;
    caster.ray = sight.point - sight.eye;
  }
  while (starts_a_name(*scenario->script, free_prefix_)) free_prefix_ += '+';
}

}  // namespace shadowbench
