#include "gltf/model.hpp"
#include "io/errors.hpp"
#include "scene/load.hpp"
#include "scene/loading/fuzzing.hpp"

namespace shadowbench {
namespace {

/// Makes a binary file's lengths agree with its chunks, so that an edit inside one gets past the header.
void mend_lengths(std::uint8_t* data, std::size_t size) {
  constexpr std::size_t JSON_START = 20;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::size_t marker = bytes.find(std::string_view("BIN\0", 4), JSON_START + 4);
  if (!bytes.starts_with("glTF") || marker == std::string_view::npos) return;
  for (const auto& [at, length] : {std::pair<std::size_t, std::size_t>{8, size},
                                   {12, marker - 4 - JSON_START},
                                   {marker - 4, size - marker - 4}}) {
    const auto word = static_cast<std::uint32_t>(length);
    std::memcpy(data + at, &word, sizeof word);
  }
}

}  // namespace
}  // namespace shadowbench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadowbench;
  // A small budget, so that any allocation that escapes it stands out.
  constexpr gltf::ReadOptions OPTIONS{.max_decoded_bytes = 4U << 20U};
  std::shared_ptr<const Scenario> scenario;
  try {
    scenario = model_scenario(
        gltf::parse_model({reinterpret_cast<const char*>(data), size}, "model/fuzz.gltf", OPTIONS),
        "fuzz.gltf");
  } catch (const InputError&) {
    return 0;
  }
  play_and_check(scenario);
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  size = shadowbench::mutate_json(data, size, max_size, seed);
  if (seed % 16 != 0) shadowbench::mend_lengths(data, size);
  return size;
}
