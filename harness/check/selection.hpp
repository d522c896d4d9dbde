// Which scenario files a command plays. Each function throws InputError if it selects nothing.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "results/check_result.hpp"

namespace shadowbench {

using ScenarioFiles = std::vector<std::filesystem::path>;

/// Each file once, with a folder standing for the scenarios and models directly in it, in name order. Two
/// files of one name are refused.
ScenarioFiles scenario_files(std::span<const std::filesystem::path> files_and_folders);

/// Those whose name matches one of the patterns, each of which must match some. With no patterns, all.
ScenarioFiles filtered(const ScenarioFiles& files, std::span<const std::string> patterns);

/// The files are dealt out in turn, so the shards of one selection hold each exactly once.
ScenarioFiles sharded(const ScenarioFiles& files, Shard shard);

}  // namespace shadowbench
