#include "scene/load.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "scene/generating/generator.hpp"
#include "scene/importing/import.hpp"
#include "scene/loading/patch.hpp"
#include "scene/loading/step_reader.hpp"
#include "scene/scene_flags.hpp"

namespace shadowbench {
namespace {

constexpr std::array<std::string_view, 8> OTHER_MODEL_FORMATS = {".blend", ".dae",  ".fbx",  ".obj",
                                                                 ".usd",   ".usda", ".usdc", ".usdz"};

void check_overrides(const LoadOptions& options) {
  const auto check = [](std::string_view flag, std::optional<std::uint32_t> value, std::uint32_t most) {
    if (value && (*value < 1 || *value > most))
      throw InputError(fmt::format("{}: {} is out of range: it goes from 1 to {}", flag, *value, most));
  };
  check("--size", options.size, scene_limits::FACE_SIZE);
  check("--frames", options.frames, scene_limits::FRAMES);
}

std::shared_ptr<const Scenario> finish_scenario(Scenario scenario, SceneBuilder& scene,
                                                const LoadOptions& options) {
  scenario.frames = options.frames.value_or(scenario.frames);
  const std::string place = printable(scenario.file.empty() ? scenario.name : scenario.file.string());
  const Budget own = scenario.budget;
  scenario.budget = overridden(own, options.budget);
  if (options.adapt_to_overrides && options.budget.max_age == 0U)
    scenario.budget = overridden({}, options.budget);
  check_budget(scenario.budget, place);
  scenario.rebudgeted = scenario.budget != own && (scenario.budget.defers() || own.defers());
  std::vector<std::uint32_t>& goldens = scenario.golden_frames;
  const auto first_cut = std::ranges::lower_bound(goldens, scenario.frames);
  scenario.cut_golden_frames.assign(first_cut, goldens.end());
  goldens.erase(first_cut, goldens.end());
  if (scenario.generated && options.size) scenario.generated->size = *options.size;
  scenario.script = scene.finish(options, place);
  return std::make_shared<const Scenario>(std::move(scenario));
}

GenerateOptions read_generate_table(const JsonValue& table) {
  std::vector<std::string_view> keys = {"preset"};
  for (const SceneCount& count : SCENE_COUNTS) keys.push_back(count.key);
  keys.insert(keys.end(), {"frames", "atlas", "atlas_size", "auto_sizes"});
  const Fields fields(table, keys);
  GenerateOptions options;
  if (const auto preset = fields.given("preset"))
    options.preset = PRESET_NAMES.at(preset->word(PRESET_NAMES));
  fields.optional("meshes", options.meshes, options.meshes, as::Count{});
  options = preset_defaults(options.preset, options.meshes);
  for (const SceneCount& count : SCENE_COUNTS) {
    const std::optional<JsonValue> value = fields.given(count.key);
    if (value && count.is_switch) options.*count.field = value->boolean() ? 1 : 0;
    if (value && count.field != nullptr && !count.is_switch) options.*count.field = as::Count{}(*value);
    if (value && count.field == nullptr)
      options.*count.real_field = value->number(0, scene_limits::MAGNITUDE);
  }
  if (const auto problem = find_generate_problem(options))
    table.find(problem->key).value_or(table).fail(problem->cause);
  return options;
}

PackingFlags read_generated_packing(const JsonValue& table) {
  PackingFlags flags;
  for (const JsonValue& member : table.members()) {
    if (member.is_null()) continue;
    if (member.key() == "atlas") flags.packed = ATLAS_KINDS.at(member.word(ATLAS_KINDS)) == "packed";
    if (member.key() == "atlas_size")
      flags.size = read_power_of_two(member, scene_limits::LEAST_PACKED_SIZE, scene_limits::PACKED_SIZE);
    if (member.key() == "auto_sizes") flags.auto_sizes = member.boolean();
  }
  if (flags.packed == false && (flags.size || flags.auto_sizes))
    table.at("atlas").fail(R"("atlas_size" and "auto_sizes" are for a packed atlas)");
  return flags;
}

std::optional<std::uint32_t> read_frame_count(const JsonValue& root) {
  std::optional<JsonValue> frames = root.find("frames");
  if (const auto generate = root.find("generate"); generate && !frames) frames = generate->find("frames");
  return frames ? std::optional(as::Count{1, scene_limits::FRAMES}(*frames)) : std::nullopt;
}

void check_top_level(const JsonValue& root) {
  if (root.find("asset") && root.find("meshes")) root.fail("this is a glTF model; name it .gltf");
  if (root.find("version")) root.format_version("version", scene_limits::FORMAT_VERSION);
  std::vector<std::string_view> keys = {"$schema", "version", "frames", "generate",
                                        "import",  "steps",   "golden", "budget"};
  keys.insert(keys.end(), SCENE_KEYS.begin(), SCENE_KEYS.end());
  root.allow_keys(keys);
  if (const auto schema = root.find("$schema")) (void)schema->text();
  if (!root.find("lights") && !root.find("generate") && !root.find("import")) {
    root.fail(R"(a scenario needs "lights", "generate" or "import")");
  }
}

/// Whether the scenario brings lights of its own, and does not just edit those of its model.
bool defines_lights(const JsonValue& root) {
  const std::optional<JsonValue> lights = root.find("lights");
  const auto is_whole = [](const JsonValue& light) { return !light.is_null() && light.find("type"); };
  return root.find("generate") ||
         (lights && (lights->is_null() || std::ranges::any_of(lights->members(), is_whole)));
}

void import_model(ImportedModel imported, bool needs_lights, const std::string& place, Scenario& scenario,
                  SceneBuilder& scene) {
  scenario.frames = imported.last_frame + 2;
  scenario.scripted = imported.last_frame > 0;
  scenario.notes = add_imported_model(std::move(imported), needs_lights, place, scene);
}

}  // namespace

bool is_model_file(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".gltf" || extension == ".glb";
}

std::shared_ptr<const Scenario> load_scenario(const std::filesystem::path& file, const LoadOptions& options) {
  const std::string extension = lower_case(file.extension().string());
  if (std::ranges::count(OTHER_MODEL_FORMATS, std::string_view(extension)) != 0) {
    throw InputError(fmt::format("{}: this model format is not read; export it as .glb or .gltf",
                                 printable(file.string())));
  }
  if (!is_model_file(file)) return parse_scenario(read_file(file, MAX_JSON_BYTES), file, options);
  check_overrides(options);
  return model_scenario(gltf::read_model(file, {options.allow_outside_files}), file, options);
}

std::shared_ptr<const Scenario> model_scenario(gltf::Model model, const std::filesystem::path& file,
                                               const LoadOptions& options) {
  const std::string place = printable(file.string());
  Scenario scenario{.name = file.stem().string(), .file = file};
  SceneBuilder scene;
  import_model(default_import(std::move(model), place), true, place, scenario, scene);
  scene.commit(place);
  return finish_scenario(std::move(scenario), scene, options);
}

std::shared_ptr<const Scenario> parse_scenario(std::string_view text, const std::filesystem::path& file,
                                               const LoadOptions& options) {
  check_overrides(options);
  const JsonDocument document(text, file.string());
  const JsonValue root = document.root();
  check_top_level(root);
  const std::optional<std::uint32_t> frames = read_frame_count(root);
  check_instance_total(root);
  check_texel_total(root, file.parent_path());

  Scenario scenario{.name = file.stem().string(), .file = file};
  SceneBuilder scene;
  if (const auto generate = root.find("generate")) {
    scenario.generated = read_generate_table(*generate);
    generate_scene(*scenario.generated, scene);
    scene.settings.packing = overridden(std::nullopt, read_generated_packing(*generate));
  }
  if (const auto table = root.find("import")) {
    import_model(read_import_table(*table, file.parent_path(), {options.allow_outside_files}),
                 !defines_lights(root), table->place(), scenario, scene);
  }
  apply_patch(root, file.parent_path(), scene);
  if (const auto steps = root.find("steps")) {
    scenario.steps = compile_steps(*steps, frames.value_or(scene_limits::FRAMES), file.parent_path(), scene);
  }
  for (const Step& step : scenario.steps) {
    scenario.frames = std::clamp(step.frame + 2, scenario.frames, scene_limits::FRAMES);
    scenario.scripted |= step.frame > 0 && !step.summary.empty();
  }
  scenario.frames = frames.value_or(scenario.frames);
  if (const auto budget = root.find("budget")) scenario.budget = read_budget(*budget);
  if (const auto golden = root.find("golden")) {
    std::set<std::uint32_t> listed;
    for (const JsonValue& frame : golden->items()) listed.insert(read_frame_number(frame, scenario.frames));
    scenario.golden_frames.assign(listed.begin(), listed.end());
  }
  return finish_scenario(std::move(scenario), scene, options);
}

std::shared_ptr<const Scenario> generate_scenario(const GenerateOptions& scene, const LoadOptions& options) {
  check_overrides(options);
  GenerateOptions flags = scene;
  flags.preset = lower_case(flags.preset);
  if (auto problem = find_generate_problem(flags)) {
    std::ranges::replace(problem->key, '_', '-');
    throw InputError(fmt::format("--{}: {}", problem->key, problem->cause));
  }
  SceneBuilder builder;
  generate_scene(flags, builder);
  builder.commit(flags.preset);
  return finish_scenario({.name = flags.preset, .generated = flags}, builder, options);
}

}  // namespace shadowbench
