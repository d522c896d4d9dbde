#pragma once

#include "cli/arguments.hpp"

namespace shadowbench {

/// Throws InputError if --json names one of the command's inputs, or any file that a result cannot have been:
/// a scenario, model, baseline, manifest, history entry, image or program. That is what comes of taking the
/// flag for a switch, as in `check --json door.json`.
void refuse_harmful_json_target(const Arguments& arguments);

}  // namespace shadowbench
