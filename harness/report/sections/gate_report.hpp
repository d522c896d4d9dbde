// The results of `gate`, for people and for scripts, and its baseline files.
#pragma once

#include <filesystem>
#include <string>

#include "report/table.hpp"
#include "results/gate_result.hpp"

namespace shadowbench {

Table gate_table(const GateResult& result);
/// Such as "slower against ../old: 30 pass, 2 slower".
std::string gate_summary(const GateResult& result);
std::string gate_text(const GateResult& result);
std::string gate_json(const GateResult& result);

std::string calibration_text(const Calibration& calibration);
std::string calibration_json(const Calibration& calibration);

std::string baseline_json(const Baseline& baseline);
/// Throws InputError with the file, the place and the cause.
Baseline read_baseline(const std::filesystem::path& file);

}  // namespace shadowbench
