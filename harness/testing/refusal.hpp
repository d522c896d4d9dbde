#pragma once

#include <string>

#include "io/errors.hpp"

namespace shadowbench {

/// The message of the InputError that `action` throws, or "accepted".
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace shadowbench
