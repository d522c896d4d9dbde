// The smallest adapter that does all of the exchange, with a toy engine behind it. That engine traces a ray
// from each light to each receiver, and keeps the answers until an edit may have changed them.
//
// An argument plants a fault:
//   TABLE.FIELD, such as objects.visible    the engine redraws nothing when that field changes
//   late, stale-bounds                      it redraws two frames late; it keeps a mesh's first bounds
//   no-shadows, dead-invalidate, eager, upside-down, ignore-FIELD    the adapter is unsound
//   crash, hang, nonsense, wrong-size       on the first edit to an object, or the draw after it
// or makes it another right engine:
//   lack-FIELD, faint                       it does not declare the field; its shadows are faint
//   slots                                   a few receivers go dark once a light has been removed
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::json;
using Floats = std::vector<float>;
using Faults = std::set<std::string>;

glm::vec3 vec3_of(const Json& numbers) {
  return glm::make_vec3(numbers.get<Floats>().data());
}

glm::vec2 vec2_of(const Json& numbers) {
  return glm::make_vec2(numbers.get<Floats>().data());
}

struct ToyMesh {
  Floats positions, uvs, alphas;
  std::vector<std::size_t> indices;
  /// About the origin.
  float radius = 0;
};

/// The line from a light to a receiver, in a mesh's own space.
struct ToyRay {
  glm::vec3 from, step;
  bool mirrored = false;
};

class ToyEngine {
 public:
  ToyEngine(const Faults& faults, const std::vector<glm::vec3>& receivers)
      : faults_(faults), receivers_(receivers) {}

  void edit(const Json& message) {
    for (const std::string table : {"meshes", "textures", "materials", "objects", "blocks", "lights"}) {
      if (!message.contains(table)) continue;
      for (const auto& [name, entry] : message[table].items()) set_entry(table, name, entry);
    }
  }

  void invalidate() { reached_.clear(); }

  /// The colour of each receiver. `draws` counts them as one, and each instance once for each light.
  std::vector<glm::vec3> draw(std::size_t& draws) {
    if (frames_to_redraw_ == 0) invalidate();
    frames_to_redraw_ = std::max(frames_to_redraw_ - 1, -1);
    draws = 1;
    std::vector<glm::vec3> colors(receivers_.size(), glm::vec3(0));
    const float in_shadow = faults_.contains("faint") ? 0.95F : 0;
    for (const auto& [name, light] : scene_["lights"].items()) {
      if (!reached_.contains(name)) reached_[name] = trace(light, draws);
      const std::vector<bool>& reached = reached_[name];
      const glm::vec3 position = vec3_of(light["position"]);
      const glm::vec3 direction = vec3_of(light["direction"]);
      const glm::vec3 color = vec3_of(light["color"]);
      const float range = light["range"];
      const float cone =
          light["type"] == "spot" ? std::cos(glm::radians(light["outer_angle"].get<float>())) : -2;
      for (std::size_t index = 0; index < receivers_.size(); ++index) {
        const glm::vec3 offset = receivers_[index] - position;
        if (glm::length(offset) < range && glm::dot(glm::normalize(offset), direction) > cone)
          colors[index] += reached[index] ? color : in_shadow * color;
      }
    }
    if (faults_.contains("slots") && lost_a_light_) {
      for (std::size_t index = 0; index < colors.size(); index += 50) colors[index] = glm::vec3(0);
    }
    return colors;
  }

 private:
  void set_entry(const std::string& table, const std::string& name, Json entry) {
    Json& kept = scene_[table][name];
    bool dirties = kept.is_null() || entry.is_null() || faults_.contains("eager");
    for (const auto& [field, value] : entry.items()) {
      if (kept.is_null() || kept[field] == value) continue;
      if (faults_.contains("ignore-" + field)) value = kept[field];
      dirties = dirties || !faults_.contains(std::string(table).append(".").append(field));
    }
    if (dirties && frames_to_redraw_ < 0)
      frames_to_redraw_ = faults_.contains("late") && !kept.is_null() ? 2 : 0;
    if (entry.is_null()) {
      scene_[table].erase(name);
      lost_a_light_ = lost_a_light_ || table == "lights";
      return;
    }
    if (table == "meshes")
      load_mesh(entry, meshes_[name], kept.is_null() || !faults_.contains("stale-bounds"));
    if (table == "textures") {
      std::ifstream file(entry["file"].get<std::string>(), std::ios::binary);
      pixels_[name].assign(std::istreambuf_iterator<char>(file), {});
    }
    kept = std::move(entry);
  }

  static void load_mesh(const Json& entry, ToyMesh& mesh, bool bound) {
    mesh.positions = entry["positions"].get<Floats>();
    mesh.indices = entry["indices"].get<std::vector<std::size_t>>();
    mesh.uvs = entry["uvs"].is_null() ? Floats(mesh.positions.size(), 0) : entry["uvs"].get<Floats>();
    mesh.alphas =
        entry["alphas"].is_null() ? Floats(mesh.positions.size(), 1) : entry["alphas"].get<Floats>();
    if (!bound) return;
    mesh.radius = 0;
    for (const std::size_t index : mesh.indices)
      mesh.radius = std::max(mesh.radius, glm::length(glm::make_vec3(&mesh.positions[3 * index])));
  }

  std::vector<bool> trace(const Json& light, std::size_t& draws) {
    std::vector<bool> reached(receivers_.size(), true);
    if (!light["shadows"].get<bool>() || faults_.contains("no-shadows")) return reached;
    for (const char* table : {"objects", "blocks"}) {
      for (const Json& caster : scene_[table]) {
        const bool in_mask =
            (caster["layers"].get<std::uint32_t>() & light["caster_mask"].get<std::uint32_t>()) != 0;
        if (!caster["visible"].get<bool>() || !caster["casts"].get<bool>() || !in_mask) continue;
        const auto matrices = caster[caster.contains("matrix") ? "matrix" : "matrices"].get<Floats>();
        for (std::size_t first = 0; first < matrices.size(); first += 16, ++draws)
          cast(caster, glm::make_mat4(&matrices[first]), vec3_of(light["position"]), reached);
      }
    }
    return reached;
  }

  void cast(const Json& caster, const glm::mat4& model, const glm::vec3& light, std::vector<bool>& reached) {
    const ToyMesh& mesh = meshes_[caster["mesh"].get<std::string>()];
    const Json& material = scene_["materials"][caster["material"].get<std::string>()];
    const glm::mat4 inverse = glm::inverse(model);
    ToyRay ray{.from = glm::vec3(inverse * glm::vec4(light, 1)) - vec3_of(material["displace"]),
               .mirrored = glm::determinant(model) < 0};
    for (std::size_t index = 0; index < receivers_.size(); ++index) {
      ray.step = inverse * glm::vec4(receivers_[index] - light, 0);
      if (!reached[index] || !(glm::length(glm::cross(ray.from, glm::normalize(ray.step))) <= mesh.radius))
        continue;
      for (std::size_t first = 0; first < mesh.indices.size() && reached[index]; first += 3)
        reached[index] = !blocks(mesh, &mesh.indices[first], material, ray);
    }
  }

  bool blocks(const ToyMesh& mesh, const std::size_t* corners, const Json& material, const ToyRay& ray) {
    const auto corner = [&](int which) {
      return glm::make_vec3(&mesh.positions[3 * corners[which]]) - ray.from;
    };
    const glm::vec3 a = corner(0);
    const glm::vec3 b = corner(1);
    const glm::vec3 c = corner(2);
    glm::vec3 weights = ray.step * glm::mat3(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b));
    const float facing = weights.x + weights.y + weights.z;
    const float along = glm::dot(a, glm::cross(b, c)) / facing;
    weights /= facing;
    const bool hits = along > 0 && along < 1 && weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
    if (!hits) return false;
    if (material["cull"] == ((facing < 0) != ray.mirrored ? "front" : "back")) return false;
    if (material["alpha_mode"] != "mask") return true;
    glm::vec2 uv(0);
    float alpha = 0;
    for (int which = 0; which < 3; ++which) {
      uv += weights[which] * glm::make_vec2(&mesh.uvs[2 * corners[which]]);
      alpha += weights[which] * mesh.alphas[corners[which]];
    }
    return alpha * material["albedo"][3].get<float>() * texture_alpha(material, uv) >=
           material["alpha_cutoff"].get<float>();
  }

  float texture_alpha(const Json& material, glm::vec2 uv) {
    if (material["albedo_tex"].is_null()) return 1;
    const std::string name = material["albedo_tex"];
    const Json& texture = scene_["textures"][name];
    const float angle = glm::radians(material["uv_rotation"].get<float>());
    uv *= vec2_of(material["uv_scale"]);
    uv = vec2_of(material["uv_offset"]) + std::cos(angle) * uv + std::sin(angle) * glm::vec2(uv.y, -uv.x);
    if (texture["wrap"] == "repeat") uv = glm::fract(uv);
    if (texture["wrap"] == "mirror") uv = 1.0F - glm::abs(glm::mod(uv, 2.0F) - 1.0F);
    const glm::vec2 size = vec2_of(texture["size"]);
    const glm::vec2 texel = glm::clamp(glm::floor(uv * size), glm::vec2(0), size - 1.0F);
    const auto index = static_cast<std::size_t>(texel.y * size.x + texel.x);
    return static_cast<float>(static_cast<std::uint8_t>(pixels_[name].at(4 * index + 3))) / 255;
  }

  const Faults& faults_;
  const std::vector<glm::vec3>& receivers_;
  Json scene_;
  std::map<std::string, ToyMesh> meshes_;
  std::map<std::string, std::string> pixels_;
  /// The cache: by light, whether it reaches each receiver.
  std::map<std::string, std::vector<bool>> reached_;
  /// Negative while the cache is up to date.
  int frames_to_redraw_ = -1;
  bool lost_a_light_ = false;
};

class ReferenceAdapter {
 public:
  explicit ReferenceAdapter(Faults faults) : faults_(std::move(faults)) {}

  Json answer(const Json& message) {
    const std::string type = message["type"];
    if (type == "hello") return hello();
    const std::string stage = message.value("stage", "");
    if (type == "view") {
      set_view(message);
    } else if (type == "reset") {
      stages_.erase(stage);
      stages_.try_emplace(stage, faults_, receivers_);
    } else if (type == "edit") {
      stages_.at(stage).edit(message);
      edited_ = edited_ || (message.contains("objects") && !message.contains("meshes"));
    } else if (type == "invalidate") {
      if (!faults_.contains("dead-invalidate")) stages_.at(stage).invalidate();
    } else if (type == "draw") {
      return draw(stages_.at(stage), message["file"]);
    } else {
      return {{"error", "unknown message"}};
    }
    return Json::object();
  }

 private:
  [[nodiscard]] Json hello() const {
    std::vector<std::string> fields = {"spots",    "blocks",      "visible", "casts",    "layers",
                                       "cutouts",  "alphas",      "wrap",    "filter",   "uv_offset",
                                       "uv_scale", "uv_rotation", "cull",    "displace", "in_place"};
    std::erase_if(fields, [this](const std::string& field) { return faults_.contains("lack-" + field); });
    return {
        {"exchange", 1}, {"engine", "Reference"}, {"version", "1"}, {"driver", "rays"}, {"fields", fields}};
  }

  /// A real engine would draw the receivers' triangles. This one finds the pixel that each covers.
  void set_view(const Json& view) {
    stages_.clear();
    receivers_.clear();
    places_.clear();
    size_ = vec2_of(view["size"]);
    const glm::dmat4 camera = glm::make_mat4(view["camera"]["matrix"].get<std::vector<double>>().data());
    const double scale = size_.y / 2.0 / std::tan(glm::radians(view["camera"]["fov"].get<double>() / 2));
    const auto positions = view["receivers"]["positions"].get<Floats>();
    for (std::size_t first = 0; first < positions.size(); first += 9) {
      receivers_.push_back(glm::make_mat3(&positions[first]) * glm::vec3(1.0F / 3));
      const glm::dvec3 seen = glm::inverse(camera) * glm::dvec4(receivers_.back(), 1);
      const double up = faults_.contains("upside-down") ? -seen.y : seen.y;
      const glm::ivec2 pixel(glm::dvec2(size_) / 2.0 + glm::dvec2(-seen.x, up) * scale / seen.z);
      places_.push_back(
          static_cast<std::size_t>(std::clamp(pixel.y * size_.x + pixel.x, 0, size_.x * size_.y - 1)));
    }
  }

  Json draw(ToyEngine& stage, const std::string& file) {
    if (edited_ && faults_.contains("crash")) {
      std::fputs("the toy engine gives up\n", stderr);
      std::abort();
    }
    while (edited_ && faults_.contains("hang")) pause();
    if (edited_ && faults_.contains("nonsense")) return "a fine day";
    const int height = size_.y + (edited_ && faults_.contains("wrong-size") ? 1 : 0);
    std::size_t draws = 0;
    const std::vector<glm::vec3> colors = stage.draw(draws);
    std::string pixels(std::size_t{4} * size_.x * height, '\0');
    for (std::size_t index = 0; index < colors.size(); ++index) {
      for (int channel = 0; channel < 3; ++channel) {
        const long level = std::lround(255 * std::min(colors[index][channel], 1.0F));
        pixels[4 * places_[index] + channel] = static_cast<char>(level);
      }
    }
    std::ofstream(file, std::ios::binary) << pixels;
    return {{"size", {size_.x, height}}, {"draws", draws}};
  }

  Faults faults_;
  glm::ivec2 size_{0};
  std::vector<glm::vec3> receivers_;
  std::vector<std::size_t> places_;
  std::map<std::string, ToyEngine> stages_;
  bool edited_ = false;
};

int serve_exchange(const Faults& faults) {
  const char* port = std::getenv("SHADOWBENCH_PORT");
  const char* token = std::getenv("SHADOWBENCH_TOKEN");
  if (port == nullptr || token == nullptr) {
    std::fputs("Start this with shadowbench --engine.\n", stderr);
    return 2;
  }
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(std::stoi(port))),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) return 1;
  dprintf(connection, "%s\n", token);

  ReferenceAdapter adapter(faults);
  std::string line;
  std::array<char, 1U << 16U> bytes{};
  for (ssize_t count = 0; (count = read(connection, bytes.data(), bytes.size())) > 0;) {
    line.append(bytes.data(), static_cast<std::size_t>(count));
    if (line.back() != '\n') continue;
    const Json message = Json::parse(line);
    line.clear();
    if (message["type"] == "quit") break;
    dprintf(connection, "%s\n", adapter.answer(message).dump().c_str());
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return serve_exchange({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
