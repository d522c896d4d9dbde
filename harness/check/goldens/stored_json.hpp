// Writing this module's JSON files. It is slow to compile: keep it out of other headers.
#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

#include "io/files.hpp"

namespace shadowbench {

inline void write_stored_json(const std::filesystem::path& file, const nlohmann::ordered_json& value) {
  write_file(file, value.dump(1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n");
}

}  // namespace shadowbench
