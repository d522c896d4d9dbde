#include "check/goldens/golden_store.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "check/goldens/stored_json.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view MANIFEST_NAME = "manifest.json";

bool is_golden_file_name(std::string_view name) {
  return name.ends_with(".png") && std::isdigit(static_cast<unsigned char>(name.front())) != 0 &&
         name.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

}  // namespace

std::filesystem::path default_golden_folder(const std::filesystem::path& scenario_file) {
  return (scenario_file.parent_path() / ".." / "golden").lexically_normal();
}

std::string golden_file_name(std::uint32_t frame, std::string_view light) {
  return fmt::format("{}-{}.png", frame, safe_file_name(light));
}

std::uint32_t golden_frame(std::string_view file_name) {
  std::uint32_t frame = 0;
  std::from_chars(file_name.data(), file_name.data() + file_name.size(), frame);
  return frame;
}

std::string read_golden_file_name(const JsonValue& value) {
  if (!is_golden_file_name(value.text())) {
    value.fail(
        fmt::format("{} is not a golden's file name, such as \"0-lamp.png\"", in_quotes(value.text())));
  }
  return value.text();
}

GoldenStore::GoldenStore(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  if (!exists(folder_ / MANIFEST_NAME, error) && !error) return;
  const JsonDocument document = JsonDocument::read(folder_ / MANIFEST_NAME);
  document.root().format_version("version", GOLDEN_VERSION);
  document.root().allow_keys({"version", "scenarios"});
  for (const JsonValue& listed : document.root().at("scenarios").members()) {
    listed.allow_keys({"source", "drawn_on", "images"});
    Entry& entry = entries_[listed.key()];
    entry.source = listed.at("source").text();
    entry.drawn_on = listed.at("drawn_on").text();
    for (const JsonValue& image : listed.at("images").items())
      entry.images.insert(read_golden_file_name(image));
  }
}

std::filesystem::path GoldenStore::image_path(std::string_view scenario, std::string_view file_name) const {
  return folder_ / safe_file_name(scenario) / file_name;
}

GoldenStore::Entry GoldenStore::entry(const std::string& scenario) const {
  const auto found = entries_.find(scenario);
  return found == entries_.end() ? Entry() : found->second;
}

void GoldenStore::set_entry(const std::string& scenario, Entry entry) {
  entries_[scenario] = std::move(entry);
}

void GoldenStore::save() {
  nlohmann::ordered_json::object_t scenarios;
  for (auto& listed : entries_) {
    auto& [source, drawn_on, images] = listed.second;
    std::erase_if(images, [&](const std::string& image) { return !exists(image_path(listed.first, image)); });
    if (images.empty()) continue;
    // Looking a key up would search all that came before it.
    scenarios.emplace_back(
        listed.first, nlohmann::ordered_json{{"source", source}, {"drawn_on", drawn_on}, {"images", images}});
  }
  write_stored_json(folder_ / MANIFEST_NAME, {{"version", GOLDEN_VERSION}, {"scenarios", scenarios}});
}

std::vector<std::filesystem::path> GoldenStore::orphans() const {
  std::error_code ignored;
  std::set<std::filesystem::path> used;
  for (const auto& [scenario, entry] : entries_) {
    if (!exists(folder_ / entry.source, ignored)) continue;
    for (const std::string& image : entry.images) used.insert(image_path(scenario, image));
  }
  std::vector<std::filesystem::path> unused;
  for (const auto& scenario : std::filesystem::directory_iterator(folder_, ignored)) {
    for (const auto& image : std::filesystem::directory_iterator(scenario.path(), ignored)) {
      if (is_golden_file_name(image.path().filename().string()) && !used.contains(image.path())) {
        unused.push_back(image.path());
      }
    }
  }
  std::ranges::sort(unused);
  return unused;
}

}  // namespace shadowbench
