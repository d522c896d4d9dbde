#include "stir/stirred_scene.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/text.hpp"
#include "scene/limits.hpp"
#include "scene/load.hpp"
#include "scene/loading/patch.hpp"
#include "scene/scene_flags.hpp"
#include "scene/script.hpp"

namespace shadowbench {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string source_text(const Scenario& scenario) {
  if (is_model_file(scenario.file))
    return fmt::format(R"({{"import": {{"file": {}, "version": {}}}}})",
                       json_string(scenario.file.filename().string()), gltf::IMPORT_VERSION);
  if (!scenario.file.empty()) return read_file(scenario.file, MAX_JSON_BYTES);
  const GenerateOptions& flags = scenario.generated.value();
  nlohmann::json table = {{"preset", flags.preset}};
  for (const SceneCount& count : SCENE_COUNTS) {
    if (count.is_omitted(flags)) continue;
    nlohmann::json& member = table[std::string(count.key)];
    count.visit(flags, [&](auto value) {
      member = count.is_switch ? nlohmann::json(value != 0) : nlohmann::json(value);
    });
  }
  return fmt::format(R"({{"generate": {}}})", table.dump());
}

/// Relative, so that the two can move together, unless they share nothing but the root.
std::filesystem::path path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  // The file itself may be a link, and a model looks for its buffers beside the link.
  std::filesystem::path target = weakly_canonical(absolute(file).parent_path()) / file.filename();
  const bool related =
      !folder.relative_path().empty() && *folder.relative_path().begin() == *target.relative_path().begin();
  return related ? target.lexically_relative(folder) : target;
}

class SceneWriter {
 public:
  /// With a `folder`, which is canonical, files are named from there and not from the source's.
  SceneWriter(const StirredScene& scene, std::optional<std::filesystem::path> folder)
      : scene_(scene), source_(*scene.source), folder_(std::move(folder)) {}

  [[nodiscard]] std::string text() const {
    const JsonValue root = source_.document.root();
    std::vector<std::string> atlas;
    if (const auto own = root.find("atlas"); own && !own->is_null())
      atlas = members_but(*own, {"point_size", "spot_size", "packed"});
    if (source_.packing) atlas.push_back(packing_member(*source_.packing));
    atlas.push_back(
        fmt::format(R"("point_size": {}, "spot_size": {})", source_.point_size, source_.spot_size));
    std::vector<std::string> members =
        members_but(root, {"$schema", "version", "frames", "atlas", "lights", "steps", "golden", "budget"});
    if (source_.budget != Budget()) members.push_back(budget_member(source_.budget));
    members.push_back(fmt::format(R"("atlas": {{{}}})", fmt::join(atlas, ", ")));
    members.push_back(fmt::format(R"("lights": {})", lights_text()));
    return fmt::format("{{\n  \"version\": {},\n  \"frames\": {},\n  {},\n  \"steps\": [\n    {}\n  ]\n}}\n",
                       scene_limits::FORMAT_VERSION, scene_.frames, fmt::join(members, ",\n  "),
                       fmt::join(steps(), ",\n    "));
  }

 private:
  /// The file's own table, with the sizes that were loaded.
  [[nodiscard]] std::string lights_text() const {
    const std::optional<JsonValue> own = source_.document.root().find("lights");
    if (own && (source_.light_sizes.empty() || own->is_null())) return value_text(*own);
    std::map<std::string, std::uint32_t> left = source_.light_sizes;
    std::vector<std::string> entries;
    for (const JsonValue& light : own ? own->members() : std::vector<JsonValue>()) {
      std::string fields = value_text(light);
      if (const auto size = left.extract(light.key())) {
        std::vector<std::string> kept = members_but(light, {"size"});
        kept.push_back(fmt::format(R"("size": {})", size.mapped()));
        fields = fmt::format("{{{}}}", fmt::join(kept, ", "));
      }
      entries.push_back(json_string(light.key()) + ": " + fields);
    }
    for (const auto& [name, size] : left)
      entries.push_back(fmt::format(R"({}: {{"size": {}}})", json_string(name), size));
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
  }

  [[nodiscard]] std::vector<std::string> steps() const {
    std::vector<std::string> lines;
    if (const auto own = source_.document.root().find("steps")) {
      for (const JsonValue& step : own->items()) {
        if (step.at("frame").integer<std::uint32_t>() < scene_.own_frames)
          lines.push_back(fmt::format("{{{}}}", fmt::join(members_but(step, {"expect"}), ", ")));
      }
    }
    for (const StirredStep& step : scene_.steps)
      lines.push_back(fmt::format(R"({{"frame": {}, {}}})", step.frame, step.members));
    return lines;
  }

  // NOLINTBEGIN(misc-no-recursion): a document's depth is bounded.
  [[nodiscard]] std::vector<std::string> members_but(const JsonValue& object,
                                                     std::initializer_list<std::string_view> left_out) const {
    std::vector<std::string> members;
    for (const JsonValue& member : object.members()) {
      if (std::ranges::count(left_out, std::string_view(member.key())) == 0)
        members.push_back(json_string(member.key()) + ": " + value_text(member));
    }
    return members;
  }

  [[nodiscard]] std::string value_text(const JsonValue& value) const {
    switch (value.kind()) {
      case JsonKind::null:
        return "null";
      case JsonKind::boolean:
        return fmt::to_string(value.boolean());
      case JsonKind::number:
        return fmt::to_string(value.number());
      case JsonKind::text:
        return json_string(folder_ && value.key() == "file"
                               ? path_from(*folder_, named_file(value, source_.file.parent_path())).string()
                               : value.text());
      case JsonKind::object:
        return fmt::format("{{{}}}", fmt::join(members_but(value, {}), ", "));
      case JsonKind::array:
        break;
    }
    std::vector<std::string> items;
    for (const JsonValue& item : value.items()) items.push_back(value_text(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  // NOLINTEND(misc-no-recursion)

  const StirredScene& scene_;
  const SceneSource& source_;
  std::optional<std::filesystem::path> folder_;
};

}  // namespace

SceneSource::SceneSource(const Scenario& scenario, bool outside_files)
    : name(scenario.name),
      file(scenario.file),
      document(source_text(scenario), scenario.file.string()),
      budget(scenario.budget),
      allow_outside_files(outside_files) {
  FrameCursor<Timed<SceneSettings>> settings(scenario.script->settings);
  while (const auto* first = settings.take(0)) {
    point_size = first->value.point_size;
    spot_size = first->value.spot_size;
    packing = first->value.packing;
  }
  const Track<LightEntry>& lights = scenario.script->lights;
  ChangeCursor<LightEntry> changes(lights.changes);
  while (const auto* change = scenario.script->resized ? changes.take(0) : nullptr) {
    light_sizes.erase(lights.names[change->index]);
    const LightEntry* light = change->entry;
    if (light == nullptr || light->auto_size) continue;
    if (const std::uint32_t size = light->sun ? light->sun->size : light->size; size > 0)
      light_sizes[light->name] = std::bit_floor(size);
  }
}

std::shared_ptr<const Scenario> StirredScene::load() const {
  return parse_scenario(SceneWriter(*this, std::nullopt).text(),
                        source->file.parent_path() / (source->name + "+stirred.json"),
                        {.allow_outside_files = source->allow_outside_files});
}

void StirredScene::save(const std::filesystem::path& file) const {
  write_file(file, SceneWriter(*this, weakly_canonical(absolute(file).parent_path())).text());
}

void StirredScene::end_after(std::uint32_t frame) {
  frames = frame + 1;
  own_frames = std::min(own_frames, frames);
  std::erase_if(steps, [frame](const StirredStep& step) { return step.frame > frame; });
}

}  // namespace shadowbench
