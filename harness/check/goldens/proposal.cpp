#include "check/goldens/proposal.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "check/goldens/golden_store.hpp"
#include "check/goldens/stored_json.hpp"
#include "image/color_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view FAILURES_FOLDER = "failures";
// Not `.json`, so that a folder of results or scenarios can hold it without its being read as one.
constexpr std::string_view PROPOSAL_NAME = "goldens.proposal";
constexpr std::string_view LEFT_OVER_NAME = "goldens.earlier-proposal";

bool is_of_fellow_shard(const std::filesystem::path& file, Shard shard) {
  try {
    const JsonDocument document = JsonDocument::read(file);
    const std::optional<JsonValue> theirs = document.root().find("shard");
    return theirs && theirs->at("count").integer<std::uint32_t>() == shard.count &&
           theirs->at("index").integer<std::uint32_t>() != shard.index;
  } catch (const InputError&) {
    return false;
  }
}

Proposal read_proposal(const std::filesystem::path& folder, std::string_view name) {
  const JsonDocument document = JsonDocument::read(folder / name);
  const JsonValue root = document.root();
  root.format_version("version", GOLDEN_VERSION);
  root.allow_keys(
      {"version", "scenario", "source", "golden", "drawn_on", "frames", "images", "source_digest", "shard"});
  Proposal proposal{.scenario = root.at("scenario").text(),
                    .source = root.at("source").text(),
                    .golden_folder = root.at("golden").text(),
                    .drawn_on = root.at("drawn_on").text(),
                    .left_over = name == LEFT_OVER_NAME};
  if (const auto digest = root.find("source_digest")) proposal.source_digest = digest->text();
  for (const JsonValue& frame : root.at("frames").items())
    proposal.frames.push_back(frame.integer<std::uint32_t>());
  for (const JsonValue& listed : root.at("images").items()) {
    listed.allow_keys({"file", "gone", "refused"});
    ProposedImage image{.file_name = read_golden_file_name(listed.at("file")),
                        .refused = listed.at("refused").boolean()};
    if (!image.refused && !listed.at("gone").boolean()) {
      const std::filesystem::path file = folder / image.file_name;
      image.png = read_file(file, MAX_IMAGE_FILE_BYTES);
      decode_color_image(image.png, file.string(), MAX_MAP_SIDE);  // A damaged copy must not become a golden.
    }
    proposal.images.push_back(std::move(image));
  }
  return proposal;
}

bool holds_bytes(const std::filesystem::path& file, std::string_view bytes) {
  std::error_code ignored;
  return file_size(file, ignored) == bytes.size() && read_file(file, MAX_IMAGE_FILE_BYTES) == bytes;
}

/// Gives whether the manifest has to be saved.
bool carry_out(const Proposal& proposal, GoldenStore& store, Approval& approval) {
  const GoldenStore::Entry before = store.entry(proposal.scenario);
  GoldenStore::Entry entry = before;
  for (const std::string& image : before.images) {
    if (std::ranges::count(proposal.frames, golden_frame(image)) > 0) continue;
    entry.images.erase(image);
    approval.dropped.push_back(store.image_path(proposal.scenario, image));
  }
  for (const ProposedImage& image : proposal.images) {
    const std::filesystem::path file = store.image_path(proposal.scenario, image.file_name);
    if (image.refused) {
      approval.refused.push_back(file);
    } else if (image.png.empty()) {
      if (entry.images.erase(image.file_name) > 0) approval.dropped.push_back(file);
    } else if (!before.images.contains(image.file_name) || !holds_bytes(file, image.png)) {
      (exists(file) ? approval.replaced : approval.added).push_back(file);
      write_file(file, image.png);
      entry.images.insert(image.file_name);
      entry.drawn_on = proposal.drawn_on;
    }
  }
  entry.source = proximate(absolute(proposal.source), absolute(store.folder())).generic_string();
  const bool scenario_moved = !before.images.empty() && entry.source != before.source;
  store.set_entry(proposal.scenario, std::move(entry));
  return scenario_moved || !approval.added.empty() || !approval.replaced.empty() || !approval.dropped.empty();
}

}  // namespace

std::filesystem::path failure_folder(const std::filesystem::path& out, std::string_view scenario) {
  return out / FAILURES_FOLDER / safe_file_name(scenario);
}

std::string scenario_digest(const std::filesystem::path& file) {
  try {
    std::string text = read_file(file, MAX_JSON_BYTES);
    std::erase(text, '\r');
    return fmt::format("{:016x}", stable_hash(text));
  } catch (const InputError&) {
    return "";
  }
}

void write_proposal(const Proposal& proposal, const std::filesystem::path& out, std::optional<Shard> shard) {
  const std::filesystem::path folder = failure_folder(out, proposal.scenario);
  auto images = nlohmann::ordered_json::array();
  for (const ProposedImage& image : proposal.images) {
    if (!image.png.empty()) write_file(folder / image.file_name, image.png);
    images.push_back({{"file", image.file_name},
                      {"gone", !image.refused && image.png.empty()},
                      {"refused", image.refused}});
  }
  nlohmann::ordered_json stored = {{"version", GOLDEN_VERSION},
                                   {"scenario", proposal.scenario},
                                   {"source", absolute(proposal.source).string()},
                                   {"golden", absolute(proposal.golden_folder).string()},
                                   {"drawn_on", proposal.drawn_on},
                                   {"frames", proposal.frames},
                                   {"images", images},
                                   {"source_digest", proposal.source_digest}};
  if (shard) stored["shard"] = {{"index", shard->index}, {"count", shard->count}};
  write_stored_json(folder / PROPOSAL_NAME, stored);
}

void mark_proposals_left_over(const std::filesystem::path& out, std::optional<Shard> shard) {
  std::error_code ignored;
  for (const auto& folder : std::filesystem::directory_iterator(out / FAILURES_FOLDER, ignored)) {
    const std::filesystem::path file = folder.path() / PROPOSAL_NAME;
    if (!shard || !is_of_fellow_shard(file, *shard)) rename(file, folder.path() / LEFT_OVER_NAME, ignored);
  }
}

std::vector<Proposal> read_proposals(const std::filesystem::path& out) {
  std::vector<Proposal> proposals;
  std::error_code ignored;
  for (const auto& folder : std::filesystem::directory_iterator(out / FAILURES_FOLDER, ignored)) {
    const std::string_view name =
        exists(folder.path() / PROPOSAL_NAME, ignored) ? PROPOSAL_NAME : LEFT_OVER_NAME;
    if (exists(folder.path() / name, ignored)) proposals.push_back(read_proposal(folder.path(), name));
  }
  std::ranges::sort(proposals, {}, &Proposal::scenario);
  return proposals;
}

std::vector<Approval> approve(std::span<const Proposal> proposals) {
  std::map<std::filesystem::path, std::vector<const Proposal*>> by_folder;
  for (const Proposal& proposal : proposals) by_folder[proposal.golden_folder].push_back(&proposal);
  std::vector<Approval> approvals;
  for (const auto& [folder, of_folder] : by_folder) {
    const FolderLock lock(folder);
    GoldenStore store(folder);
    bool changed = false;
    for (const Proposal* proposal : of_folder)
      changed |= carry_out(*proposal, store, approvals.emplace_back(Approval{.golden_folder = folder}));
    if (changed) store.save();
  }
  return approvals;
}

}  // namespace shadowbench
