// The patterns of `gate --filter` and `--budget`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/bench_result.hpp"

namespace shadowbench {

/// Whether the case's name contains the pattern, or matches it whole as a shell's wildcards would. A plug-in
/// also goes by its file name, and by any path to its file.
bool case_matches(const CaseId& id, const std::string& pattern);

/// No patterns let every case through.
bool passes_filter(const CaseId& id, std::span<const std::string> patterns);

/// Throws InputError, naming the flag, unless each pattern matches one of the cases.
void refuse_unmatched_patterns(std::string_view flag, std::span<const std::string> patterns,
                               std::span<const CaseId> cases);

}  // namespace shadowbench
