// The result of `soak`, for people and for scripts.
#pragma once

#include <string>

#include "report/account.hpp"
#include "results/environment.hpp"
#include "results/soak_result.hpp"

namespace shadowbench {

std::string soak_text(const SoakResult& result, const Environment& environment);
Account soak_account(const SoakResult& result, const Environment& environment);
std::string soak_failure_text(const SoakFailure& failure);
std::string soak_json(const SoakResult& result, const Environment& environment);

}  // namespace shadowbench
