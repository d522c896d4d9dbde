// One box under one light, where the right picture is known, to tell whether an adapter is sound.
#pragma once

#include <optional>
#include <string>

#include "engine/exchange/adapter.hpp"
#include "engine/playing/readings.hpp"

namespace shadowbench {

/// Each question gives what is wrong, to follow the engine's name, or nothing. All may throw PolicyError.
class Probe {
 public:
  explicit Probe(Adapter& adapter);

  /// Without counts of draws, the last two questions cannot be asked, and give nothing.
  [[nodiscard]] bool counts_draws() const { return still_.draws.has_value(); }

  [[nodiscard]] std::string misplaced_receivers() const;
  [[nodiscard]] std::string misplaced_shadow() const;
  std::string unsteady_pictures();
  std::string leaking_stages();
  std::string dead_invalidate();
  std::string needless_setters();

 private:
  Adapter& adapter_;
  EngineView view_;
  EngineScene scene_;
  EnginePicture plain_;
  /// The cached stage's second picture.
  EnginePicture still_;
};

}  // namespace shadowbench
