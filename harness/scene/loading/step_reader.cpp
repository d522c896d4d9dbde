#include "scene/loading/step_reader.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <shadow_cache/policy.hpp>

#include "scene/loading/patch.hpp"

namespace shadowbench {
namespace {

std::string read_spot_name(const JsonValue& name, SceneBuilder& scene) {
  if (scene.lights[scene.lights.resolve(name)]->kind != LightKind::spot)
    name.fail("only a spot light can have a cookie");
  return name.text();
}

CookieCall read_cookie_call(const JsonValue& call, SceneBuilder& scene) {
  if (!call.find("call"))
    call.allow_keys({"call", "resolution", "layers", "layer", "color", "light", "texture", "gain", "tint"});
  enum Kind : std::uint8_t { configure, bake, fill, project };
  CookieFill image;
  switch (call.at("call").word({"configure", "bake", "fill", "project", "clear"})) {
    case configure:
      call.allow_keys({"call", "resolution", "layers"});
      return CookieConfigure{as::Count{1, scene_limits::COOKIE_RESOLUTION}(call.at("resolution")),
                             as::Count{1, scene_limits::COOKIE_LAYERS}(call.at("layers"))};
    case bake:
      call.allow_keys({"call", "layer", "color"});
      return CookieBake{as::COOKIE_LAYER(call.at("layer")), as::COLOR(call.at("color"))};
    case fill:
      read_cookie_fill(Fields(call, {"call", "texture", "layer", "gain", "tint"}), image, scene);
      return image;
    case project:
      read_cookie_fill(Fields(call, {"call", "light", "texture", "layer", "gain", "tint"}), image, scene);
      return CookieProject{read_spot_name(call.at("light"), scene), image};
    default:
      call.allow_keys({"call", "light"});
      return CookieClear{read_spot_name(call.at("light"), scene)};
  }
}

std::string read_policy_name(const JsonValue& member) {
  const bool names_plug_in = member.key().find_first_of("./") != std::string::npos;
  if (!names_plug_in && shadow_cache::built_in_policy(member.key()) == nullptr) {
    member.fail("unknown policy; " + suggestion(member.key(), shadow_cache::POLICY_NAMES));
  }
  return member.key();
}

std::uint32_t read_layer_key(const JsonValue& member) {
  const std::string& key = member.key();
  std::uint32_t layer = 0;
  std::from_chars(key.data(), key.data() + key.size(), layer);
  if (std::to_string(layer) != key) member.fail("expected a layer number as the key, such as \"1\"");
  return layer;
}

Expectation::CookieStatus read_cookie_status(const JsonValue& value) {
  static constexpr std::array<std::string_view, 6> STATES = {"none",    "queued",  "rasterizing",
                                                             "copying", "written", "refused"};
  Expectation::CookieStatus status;
  const Fields fields(value, {"state", "filled", "reason"});
  fields.optional("state", status.state, {},
                  [](const JsonValue& word) { return std::string(STATES.at(word.word(STATES))); });
  fields.optional("filled", status.filled, {}, as::flag);
  fields.optional("reason", status.reason, {}, [](const JsonValue& text) { return text.text(); });
  return status;
}

Expectation read_expectation(const JsonValue& value, SceneBuilder& scene) {
  Expectation expect;
  const Fields fields(value, {"changes", "redrawn", "cookies"});
  fields.optional("changes", expect.changes, {}, as::flag);
  if (const auto redrawn = fields.given("redrawn")) {
    for (const JsonValue& policy : redrawn->members()) {
      std::vector<std::string>& lights = expect.redrawn[read_policy_name(policy)];
      std::set<std::string_view> listed;
      for (const JsonValue& light : policy.items()) {
        const std::string& name = scene.lights.name(scene.lights.resolve(light));
        if (!listed.insert(name).second) light.fail(fmt::format("{} is listed twice", in_quotes(name)));
        lights.push_back(name);
      }
    }
  }
  if (const auto cookies = fields.given("cookies")) {
    for (const JsonValue& layer : cookies->members())
      expect.cookies[read_layer_key(layer)] = read_cookie_status(layer);
  }
  return expect;
}

/// Adds the path of each field that the patch sets, down to `depth` keys.
void list_edits(const JsonValue& patch, const std::string& prefix, int depth,
                std::vector<std::string>& edits) {
  for (const JsonValue& member : patch.members()) {
    const std::string path = prefix + printable(member.key());
    if (member.kind() == JsonKind::object && depth > 1) {
      list_edits(member, path + ".", depth - 1, edits);
    } else {
      edits.push_back(member.is_null() ? path + " (removed)" : path);
    }
  }
}

std::string summarise_edits(std::vector<std::string> edits) {
  constexpr std::size_t MAX_LISTED = 4;
  if (const std::size_t count = edits.size(); count > MAX_LISTED) {
    edits.resize(MAX_LISTED - 1);
    edits.push_back(fmt::format("and {} more", count - edits.size()));
  }
  return fmt::format("{}", fmt::join(edits, ", "));
}

Step compile_step(std::uint32_t frame, const JsonValue& value, const std::filesystem::path& folder,
                  SceneBuilder& scene) {
  Step step{.frame = frame};
  std::vector<std::string> edits;
  scene.go_to(frame);
  if (const auto patch = value.find("patch")) {
    patch->allow_keys(SCENE_KEYS);
    apply_patch(*patch, folder, scene);
    list_edits(*patch, "", 3, edits);
  }
  if (const auto lose = value.find("lose_atlas"); lose && as::flag(*lose)) {
    scene.lose_atlas();
    edits.emplace_back("the atlas (lost)");
  }
  if (const auto calls = value.find("cookies")) {
    for (const JsonValue& call : calls->items()) {
      scene.call(read_cookie_call(call, scene));
      edits.push_back(fmt::format("cookies ({})", lower_case(call.at("call").text())));
    }
  }
  if (const auto expect = value.find("expect")) step.expect = read_expectation(*expect, scene);
  step.summary = summarise_edits(std::move(edits));
  return step;
}

}  // namespace

std::uint32_t read_frame_number(const JsonValue& value, std::uint32_t frames) {
  const std::uint32_t frame = as::Count{0, scene_limits::FRAMES - 1}(value);
  if (frame >= frames)
    value.fail(fmt::format("frame {} is out of range: there are {} frames, counted from 0", frame, frames));
  return frame;
}

std::vector<Step> compile_steps(const JsonValue& steps, std::uint32_t frames,
                                const std::filesystem::path& folder, SceneBuilder& scene) {
  std::map<std::uint32_t, JsonValue> by_frame;
  for (const JsonValue& step : steps.items(scene_limits::FRAMES)) {
    step.allow_keys({"frame", "patch", "lose_atlas", "cookies", "expect"});
    const auto [other, is_new] = by_frame.emplace(read_frame_number(step.at("frame"), frames), step);
    if (!is_new)
      step.at("frame").fail(
          fmt::format("{} is on frame {} too; merge the two", other->second.path(), other->first));
  }
  std::vector<Step> compiled;
  compiled.reserve(by_frame.size());
  for (const auto& [frame, step] : by_frame) compiled.push_back(compile_step(frame, step, folder, scene));
  return compiled;
}

}  // namespace shadowbench
