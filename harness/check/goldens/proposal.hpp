// What would have to change for a scenario's goldens to pass. A failed check leaves it in its output, and
// `approve` carries it out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/check_result.hpp"

namespace shadowbench {

struct ProposedImage {
  std::string file_name;
  /// Empty for a golden whose map no longer exists.
  std::string png;
  /// Its frame failed the twin, so it must not be approved.
  bool refused = false;
};

struct Proposal {
  std::string scenario;
  std::filesystem::path source;
  std::filesystem::path golden_folder;
  std::string drawn_on;
  /// The frames whose goldens stay in the manifest, played or not.
  std::vector<std::uint32_t> frames;
  std::vector<ProposedImage> images;
  /// Of the scenario's file as it was checked. The first release's proposals have none.
  std::string source_digest;
  /// A later check has used the output folder, and did not play this scenario.
  bool left_over = false;
};

/// Where a check puts what it has to show of one scenario's failures.
std::filesystem::path failure_folder(const std::filesystem::path& out, std::string_view scenario);

/// Differs for a file that was edited, but not for another checkout's line endings. Empty if it is
/// unreadable.
std::string scenario_digest(const std::filesystem::path& file);

void write_proposal(const Proposal& proposal, const std::filesystem::path& out, std::optional<Shard> shard);
/// For a check that begins: the proposals in `out` become left over, except those of its fellow shards.
void mark_proposals_left_over(const std::filesystem::path& out, std::optional<Shard> shard);
/// Every proposal that checks left in `out`, in name order. Throws InputError if one is corrupt.
std::vector<Proposal> read_proposals(const std::filesystem::path& out);

/// Writes the images that are not refused, then each folder's manifest, taking turns with any other approval.
/// Touches no file that does not change.
std::vector<Approval> approve(std::span<const Proposal> proposals);

}  // namespace shadowbench
