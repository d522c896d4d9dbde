// A folder of goldens: `manifest.json`, and a folder of PNGs for each scenario.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_reader.hpp"

namespace shadowbench {

/// Of the manifest and of the way that its images hold depth.
inline constexpr std::uint32_t GOLDEN_VERSION = 1;

/// `golden` beside the scenario's folder.
std::filesystem::path default_golden_folder(const std::filesystem::path& scenario_file);

/// Every golden's file name starts with its frame.
std::string golden_file_name(std::uint32_t frame, std::string_view light);
std::uint32_t golden_frame(std::string_view file_name);
/// A golden's file name as a stored file gives it. Throws InputError if it could lead out of its folder.
std::string read_golden_file_name(const JsonValue& value);

class GoldenStore {
 public:
  struct Entry {
    /// The scenario's file, from the folder of goldens.
    std::string source;
    /// The device and driver that drew the images last approved.
    std::string drawn_on;
    std::set<std::string> images;
  };

  /// A folder with no manifest holds no goldens. Throws InputError if the manifest is corrupt or newer.
  explicit GoldenStore(std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path image_path(std::string_view scenario, std::string_view file_name) const;
  /// Empty for a scenario that the manifest does not list.
  [[nodiscard]] Entry entry(const std::string& scenario) const;

  void set_entry(const std::string& scenario, Entry entry);
  /// Writes the manifest, without images whose files were deleted. Hold a FolderLock from before it was read.
  void save();

  /// Images that no check reads: the manifest does not list them, or their scenario's file is gone.
  [[nodiscard]] std::vector<std::filesystem::path> orphans() const;

 private:
  std::filesystem::path folder_;
  std::map<std::string, Entry> entries_;
};

/// Reads each folder's manifest once, however many scenarios keep their goldens there.
class GoldenStores {
 public:
  const GoldenStore& of(const std::filesystem::path& folder) {
    return stores_.try_emplace(folder, folder).first->second;
  }

 private:
  std::map<std::filesystem::path, GoldenStore> stores_;
};

}  // namespace shadowbench
