#include "soak/episode_file.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/limits.hpp"

namespace shadowbench::soak {
namespace {

using Members = std::vector<std::string>;

struct SectionWords {
  std::string_view table;
  std::string_view noun;
};
constexpr std::array<SectionWords, SECTIONS.size()> SECTION_WORDS = {{{"", ""},
                                                                      {"atlas", ""},
                                                                      {"camera", ""},
                                                                      {"meshes", "mesh"},
                                                                      {"textures", "texture"},
                                                                      {"materials", "material"},
                                                                      {"objects", "object"},
                                                                      {"blocks", "block"},
                                                                      {"lights", "light"}}};

const SectionWords& words_for(Section section) {
  return SECTION_WORDS.at(static_cast<std::size_t>(section));
}

/// A patch merges into an object and does not replace it, so objects are written with every key.
struct ValueText {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::uint32_t count) const { return fmt::to_string(count); }
  std::string operator()(float number) const { return fmt::to_string(number); }
  std::string operator()(const glm::vec3& point) const {
    return fmt::format("[{}, {}, {}]", point.x, point.y, point.z);
  }
  std::string operator()(const Numbers& numbers) const {
    return fmt::format("[{}]", fmt::join(numbers, ", "));
  }
  std::string operator()(const std::string& word) const { return fmt::format("\"{}\"", word); }
  std::string operator()(Key key) const {
    return fmt::format("\"{}_{}\"", words_for(key.section).noun, key.serial);
  }
  std::string operator()(const Motion& motion) const {
    return fmt::format(R"({{"orbit": {}, "swing": {}, "spin": {}, "period": {}, "phase": {}}})", motion.orbit,
                       (*this)(motion.swing), (*this)(motion.spin), motion.period, motion.phase);
  }
  std::string operator()(const Pattern& pattern) const {
    return fmt::format(R"({{"type": "{}", "count": {}, "seed": {}}})",
                       PATTERN_NAMES.at(static_cast<std::size_t>(pattern.kind)), pattern.count, pattern.seed);
  }
  std::string operator()(const Placements& placements) const {
    Members items;
    for (const Transform& each : placements) {
      items.push_back(fmt::format(R"({{"position": {}, "rotation": {}, "scale": {}}})",
                                  (*this)(each.position), (*this)(each.rotation), (*this)(each.scale)));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  std::string operator()(const Packing& packing) const {
    const std::string member = packing_member(packing);
    return member.substr(member.find('{'));
  }
  std::string operator()(const Levels& levels) const {
    Members items;
    for (const auto& [mesh, distance] : levels)
      items.push_back(fmt::format(R"({{"mesh": "{}", "distance": {}}})", mesh, distance));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
};

std::string on_one_line(const Members& members) {
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string one_per_line(const Members& members) {
  return fmt::format("{{\n    {}\n  }}", fmt::join(members, ",\n    "));
}

Members field_changes(const Entry* before, const Entry* after) {
  static const Entry nothing;
  const Entry& old_fields = before != nullptr ? *before : nothing;
  const Entry& new_fields = after != nullptr ? *after : nothing;
  Members changes;
  for (const auto& [name, value] : new_fields) {
    if (name == ATLAS_LOSSES) continue;
    const std::string text = std::visit(ValueText(), value);
    if (old_fields.contains(name) && std::visit(ValueText(), old_fields.at(name)) == text) continue;
    changes.push_back(fmt::format("\"{}\": {}", name, text));
  }
  for (const auto& [name, value] : old_fields) {
    if (!new_fields.contains(name) && name != ATLAS_LOSSES)
      changes.push_back(fmt::format("\"{}\": null", name));
  }
  return changes;
}

/// Empty if nothing differs.
std::string entry_patch(const Entry* before, const Entry* after) {
  if (before == after) return "";
  if (after == nullptr) return "null";
  const Members changes = field_changes(before, after);
  return changes.empty() && before != nullptr ? "" : on_one_line(changes);
}

Members table_patch(const Draft& before, const Draft& after, Section section) {
  std::set<Key> keys;
  for (const Draft* scene : {&before, &after}) {
    for (const Key key : scene->keys(section)) keys.insert(key);
  }
  Members changes;
  for (const Key key : keys) {
    const std::string patch = entry_patch(before.find(key), after.find(key));
    if (!patch.empty()) changes.push_back(fmt::format("{}: {}", ValueText()(key), patch));
  }
  return changes;
}

Members scene_patch(const Draft& before, const Draft& after, std::string (*lay_out_table)(const Members&)) {
  Members changes = field_changes(before.find(TOP), after.find(TOP));
  for (const Section section : SECTIONS) {
    std::string patch;
    if (section == Section::atlas || section == Section::camera) {
      patch = entry_patch(before.find({section}), after.find({section}));
    } else if (section != Section::top) {
      const Members entries = table_patch(before, after, section);
      if (!entries.empty()) patch = lay_out_table(entries);
    }
    if (!patch.empty()) changes.push_back(fmt::format("\"{}\": {}", words_for(section).table, patch));
  }
  return changes;
}

}  // namespace

EpisodeFile episode_file(const Episode& episode, const GeneratedScene& generated) {
  const Draft* previous = &episode.scenes.at(0);
  Members members = scene_patch(generated.scene, *previous, one_per_line);
  if (!generated.table.empty()) members.insert(members.begin(), "\"generate\": " + generated.table);
  if (previous->keys(Section::lights).empty()) members.emplace_back(R"("lights": {})");
  if (episode.budget != Budget()) members.push_back(budget_member(episode.budget));

  Members steps;
  for (const auto& [frame, scene] : episode.scenes) {
    const Members patch = scene_patch(*previous, scene, on_one_line);
    Members step = {fmt::format("\"frame\": {}", frame)};
    if (!patch.empty()) step.push_back("\"patch\": " + on_one_line(patch));
    if (scene.field_or(TOP, ATLAS_LOSSES, 0U) > previous->field_or(TOP, ATLAS_LOSSES, 0U))
      step.emplace_back(R"("lose_atlas": true)");
    if (step.size() > 1) steps.push_back(on_one_line(step));
    previous = &scene;
  }
  if (!steps.empty())
    members.push_back(fmt::format("\"steps\": [\n    {}\n  ]", fmt::join(steps, ",\n    ")));
  return {fmt::format("{{\n  \"version\": {},\n  \"frames\": {},\n  {}\n}}\n", scene_limits::FORMAT_VERSION,
                      episode.frames, fmt::join(members, ",\n  ")),
          static_cast<std::uint32_t>(steps.size())};
}

}  // namespace shadowbench::soak
