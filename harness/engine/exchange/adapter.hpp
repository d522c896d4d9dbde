// The messages of the exchange, which docs/engine-adapters.md describes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/exchange/adapter_process.hpp"
#include "engine/exchange/engine_scene.hpp"
#include "engine/viewing/engine_view.hpp"
#include "image/image.hpp"
#include "io/json_reader.hpp"
#include "results/engine_result.hpp"

namespace shadowbench {

inline constexpr std::uint32_t ENGINE_EXCHANGE_VERSION = 1;

struct EngineOptions {
  /// As results name it.
  std::string name;
  std::vector<std::string> command;
  double timeout_seconds = 60;
};

/// The scenes that an adapter holds side by side.
enum class EngineStage : std::uint8_t {
  /// Under test: it is edited, and invalidated only once it has failed.
  cached,
  /// Edited in the same way, and invalidated before each draw.
  twin,
  /// Built anew for each draw.
  fresh,
  /// The same scene with no shadows, which shows what the shadows take away or cost.
  plain
};

struct EnginePicture {
  ColorImage image;
  std::optional<std::uint64_t> draws;
};

/// Whatever the adapter does wrong ends it, and throws a PolicyError with the end of its log.
class Adapter {
 public:
  explicit Adapter(const EngineOptions& options);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter();

  [[nodiscard]] const EngineInfo& info() const { return info_; }
  [[nodiscard]] bool alive() const { return process_.alive(); }
  [[nodiscard]] const std::filesystem::path& folder() const { return process_.folder(); }

  /// Each stage is then reset before it is next used.
  void set_view(const EngineView& view, const ScenarioNeeds& needs);
  void reset(EngineStage stage);
  /// Sends what differs from the stage's scene, and gives whether anything did.
  bool edit(EngineStage stage, const EngineScene& scene);
  /// Sends every entry of the stage's scene again, as it is.
  void repeat_entries(EngineStage stage);
  void invalidate(EngineStage stage);
  EnginePicture draw(EngineStage stage);
  /// Edits, invalidates and draws.
  EnginePicture draw_uncached(EngineStage stage, const EngineScene& scene);
  /// Resets, edits and draws.
  EnginePicture draw_anew(EngineStage stage, const EngineScene& scene);
  /// Ends the adapter for something that its pictures show.
  [[noreturn]] void fail(std::string_view cause) { process_.fail(cause); }

 private:
  /// `members` each follow a comma. `read` is given the answer, and may throw InputError.
  void call(std::string_view type, const std::string& members,
            const std::function<void(const JsonValue&)>& read = {});

  AdapterProcess process_;
  EngineInfo info_;
  EngineCamera camera_;
  /// Of the stages that were reset since the view was set.
  std::map<EngineStage, EngineScene> scenes_;
};

}  // namespace shadowbench
