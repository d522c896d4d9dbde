#pragma once

#include <algorithm>
#include <string_view>

#include <shadow_cache/policy.hpp>

namespace shadowbench {

/// The policy that every saving is measured against.
inline constexpr std::string_view UNCACHED_POLICY =
    std::ranges::find(shadow_cache::BUILT_IN_POLICIES, false, &shadow_cache::BuiltInPolicy::caches)->name;

/// The policy of a command that runs only one, unless the user names another.
inline constexpr std::string_view DEFAULT_POLICY = shadow_cache::built_in_policy("precise")->name;

}  // namespace shadowbench
