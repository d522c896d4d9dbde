// How a failure leaves the C interface.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include "shadow_cache/shadow_cache.h"

namespace shadow_cache {

/// Thrown for a call that breaks the C interface's contract.
struct Refusal {
  shadow_cache_status status = SHADOW_CACHE_INVALID_ARGUMENT;
  std::string message;
};

[[noreturn]] inline void refuse(const char* table, std::uint32_t entry, const std::string& fault) {
  throw Refusal{.message = std::string(table) + " " + std::to_string(entry) + " " + fault};
}

/// Of a fixed size, so that running out of memory can be reported.
using ErrorText = std::array<char, 128>;

/// Calls `work`, and turns what it throws into a status and a text.
template <class Work>
shadow_cache_status status_of(ErrorText& error, Work work) {
  const auto failure = [&error](shadow_cache_status status, const char* message) {
    std::snprintf(error.data(), error.size(), "%s", message);
    return status;
  };
  try {
    error[0] = '\0';
    work();
    return SHADOW_CACHE_OK;
  } catch (const Refusal& refusal) {
    return failure(refusal.status, refusal.message.c_str());
  } catch (const std::invalid_argument& refusal) {
    return failure(SHADOW_CACHE_INVALID_ARGUMENT, refusal.what());
  } catch (const std::bad_alloc&) {
    return failure(SHADOW_CACHE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& other) {
    return failure(SHADOW_CACHE_INTERNAL_ERROR, other.what());
  }
}

}  // namespace shadow_cache
