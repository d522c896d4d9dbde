#include "engine/exchange/adapter.hpp"

#include <array>
#include <cstring>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

std::string stage_member(EngineStage stage) {
  constexpr std::array NAMES = {"cached", "twin", "fresh", "plain"};
  return fmt::format(R"(,"stage":"{}")", NAMES.at(static_cast<std::size_t>(stage)));
}

void append_point(std::vector<float>& numbers, const glm::vec3& point) {
  numbers.insert(numbers.end(), {point.x, point.y, point.z});
}

std::string receivers_text(const EngineView& view) {
  // Counter-clockwise as the camera sees them, in pixels from the pixel's top left corner.
  constexpr std::array CORNERS = {glm::dvec2(0, 0.9), glm::dvec2(1, 0.9), glm::dvec2(0.5, -0.2)};
  std::vector<float> positions;
  std::vector<float> normals;
  for (const Receiver& receiver : view.receivers) {
    for (const glm::dvec2& corner : CORNERS) {
      const glm::dvec3 ray = view.camera.ray(glm::dvec2(receiver.x, receiver.y) + corner);
      append_point(positions, view.camera.position + ray * receiver.depth);
      append_point(normals, receiver.normal);
    }
  }
  return fmt::format(R"({{"positions":{},"normals":{}}})", json_numbers(positions), json_numbers(normals));
}

std::string camera_text(const EngineCamera& camera) {
  std::vector<float> matrix;
  for (const glm::dvec3& column : {camera.axes[0], camera.axes[1], camera.axes[2], camera.position}) {
    append_point(matrix, column);
    matrix.push_back(0);
  }
  matrix.back() = 1;
  return fmt::format(R"({{"matrix":{},"fov":{},"near":{},"far":{}}})", json_numbers(matrix), camera.fov,
                     camera.near_plane, camera.far_plane);
}

EngineInfo read_engine_info(const JsonValue& hello) {
  static_cast<void>(hello.at("exchange"));
  hello.format_version("exchange", ENGINE_EXCHANGE_VERSION);
  EngineInfo info{.name = hello.at("engine").text()};
  info.version = hello.at("version").text();
  info.driver = hello.at("driver").text();
  for (const JsonValue& field : hello.at("fields").items()) info.fields.push_back(field.text());
  if (const auto most = hello.find("max_lights"); most && !most->is_null())
    info.max_lights = most->integer(1U);
  return info;
}

ColorImage read_picture(const JsonValue& answer, const std::filesystem::path& file,
                        const EngineCamera& camera) {
  const std::vector<JsonValue> size = answer.at("size").items(2);
  if (size.size() != 2) answer.at("size").fail("expected a width and a height");
  const auto width = size[0].integer<std::uint32_t>();
  const auto height = size[1].integer<std::uint32_t>();
  if (width != camera.width || height != camera.height) {
    throw InputError(fmt::format("the picture is {} by {}, and {} by {} was asked for", width, height,
                                 camera.width, camera.height));
  }
  ColorImage image(width, height);
  const std::size_t wanted = image.pixels.size() * sizeof(Rgba);
  const std::string bytes = read_file(file, 16 * wanted);
  if (bytes.size() != wanted) {
    throw InputError(fmt::format("the picture has {} bytes, and {} by {} pixels of RGBA take {}",
                                 bytes.size(), width, height, wanted));
  }
  std::memcpy(static_cast<void*>(image.pixels.data()), bytes.data(), wanted);
  for (Rgba& pixel : image.pixels) pixel.a = UINT8_MAX;
  // Else the next draw could pass on this picture without writing one.
  remove(file);
  return image;
}

}  // namespace

Adapter::Adapter(const EngineOptions& options)
    : process_("engine " + printable(options.name), options.command, options.timeout_seconds) {
  call("hello", fmt::format(R"(,"exchange":{})", ENGINE_EXCHANGE_VERSION),
       [this](const JsonValue& hello) { info_ = read_engine_info(hello); });
}

Adapter::~Adapter() {
  process_.quit(R"({"type":"quit"})");
}

void Adapter::call(std::string_view type, const std::string& members,
                   const std::function<void(const JsonValue&)>& read) {
  const std::string line = process_.call(type, fmt::format(R"({{"type":"{}"{}}})", type, members));
  try {
    const JsonDocument answer(line, in_quotes(line));
    if (const auto error = answer.root().find("error"))
      process_.fail(fmt::format("refused \"{}\": {}", type, printable(error->text())));
    if (read) read(answer.root());
  } catch (const InputError& error) {
    process_.fail(fmt::format("gave a wrong answer to \"{}\": {}", type, error.what()));
  }
}

void Adapter::set_view(const EngineView& view, const ScenarioNeeds& needs) {
  camera_ = view.camera;
  scenes_.clear();
  call("view", fmt::format(R"(,"size":[{},{}],"camera":{},"map_size":{},"max_displace":{},)"
                           R"("show_casters":{},"receivers":{})",
                           camera_.width, camera_.height, camera_text(camera_), needs.map_size,
                           needs.max_displace, view.show_casters, receivers_text(view)));
}

void Adapter::reset(EngineStage stage) {
  scenes_[stage] = {};
  call("reset", stage_member(stage));
}

bool Adapter::edit(EngineStage stage, const EngineScene& scene) {
  if (!scenes_.contains(stage)) reset(stage);
  const std::string changes = scene_changes(scenes_[stage], scene);
  if (changes.empty()) return false;
  scenes_[stage] = scene;
  call("edit", stage_member(stage) + changes);
  return true;
}

void Adapter::repeat_entries(EngineStage stage) {
  call("edit", stage_member(stage) + scene_changes({}, scenes_.at(stage)));
}

void Adapter::invalidate(EngineStage stage) {
  call("invalidate", stage_member(stage));
}

EnginePicture Adapter::draw(EngineStage stage) {
  const std::filesystem::path file = folder() / "picture.rgba";
  EnginePicture picture;
  call("draw", stage_member(stage) + ",\"file\":" + json_string(file.string()), [&](const JsonValue& answer) {
    picture.image = read_picture(answer, file, camera_);
    if (const auto draws = answer.find("draws"); draws && !draws->is_null())
      picture.draws = draws->integer<std::uint32_t>();
  });
  return picture;
}

EnginePicture Adapter::draw_uncached(EngineStage stage, const EngineScene& scene) {
  edit(stage, scene);
  invalidate(stage);
  return draw(stage);
}

EnginePicture Adapter::draw_anew(EngineStage stage, const EngineScene& scene) {
  reset(stage);
  edit(stage, scene);
  return draw(stage);
}

}  // namespace shadowbench
