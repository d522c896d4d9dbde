#include "io/errors.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "scene/limits.hpp"
#include "scene/load.hpp"
#include "scene/loading/fuzzing.hpp"

namespace shadowbench {
namespace {

/// Scenes that are large but within the limits only slow the search. A file name could name any file.
bool is_off_limits(const JsonValue& value, std::string_view key) {
  constexpr double SMALL = 128;
  if (!value.key().empty()) key = value.key();
  const auto any_off_limits = [key](const std::vector<JsonValue>& values) {
    return std::ranges::any_of(values, [key](const JsonValue& each) { return is_off_limits(each, key); });
  };
  switch (value.kind()) {
    case JsonKind::number:
      return (key == "size" || key == "meshes" || key.ends_with("_lights")) && value.number() > SMALL &&
             value.number() <= scene_limits::INSTANCES;
    case JsonKind::text:
      return (key == "file" && value.text().find_first_of("/\\") != std::string::npos) ||
             lower_case(value.text()) == "plaza";
    case JsonKind::array:
      return any_off_limits(value.items());
    case JsonKind::object:
      return any_off_limits(value.members());
    default:
      return false;
  }
}

}  // namespace
}  // namespace shadowbench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadowbench;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::shared_ptr<const Scenario> scenario;
  try {
    if (const JsonDocument document(text, ""); is_off_limits(document.root(), "")) return -1;
    scenario = parse_scenario(text, "model/fuzz.json");
  } catch (const InputError&) {
    return 0;
  }
  play_and_check(scenario);
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  return shadowbench::mutate_json(data, size, max_size, seed);
}
