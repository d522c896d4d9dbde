// What would have to change for a scenario's goldens to pass. A failed check leaves it in its output, and
// `approve` carries it out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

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
  /// All of the scenario's golden frames.
  std::vector<std::uint32_t> frames;
  std::vector<ProposedImage> images;
};

/// Where a check puts what it has to show of one scenario's failures.
std::filesystem::path failure_folder(const std::filesystem::path& out, std::string_view scenario);

void write_proposal(const Proposal& proposal, const std::filesystem::path& out);
/// Every proposal that checks left in `out`, in name order. Throws InputError if one is corrupt.
std::vector<Proposal> read_proposals(const std::filesystem::path& out);

struct Approval {
  std::filesystem::path golden_folder;
  std::vector<std::filesystem::path> added;
  std::vector<std::filesystem::path> replaced;
  /// Taken off the manifest. Their files stay, as orphans.
  std::vector<std::filesystem::path> dropped;
  std::vector<std::filesystem::path> refused;
};

/// Writes the images that are not refused, then the manifest. Touches nothing if nothing changes.
Approval approve(const Proposal& proposal);

}  // namespace shadowbench
