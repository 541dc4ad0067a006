#pragma once

#include "clgauge/results/explanation.hpp"
#include "clgauge/results/json.hpp"

// The files of `check` and `explain`.

namespace clgauge {

void to_json(Json& json, const FileLine& line);
void from_json(const Json& json, FileLine& line);
void to_json(Json& json, const KernelFault& fault);
void from_json(const Json& json, KernelFault& fault);
void to_json(Json& json, const DeviceFacts& facts);
void from_json(const Json& json, DeviceFacts& facts);

std::string checks_as_json(const std::vector<CheckedKernel>& checks);
std::string explanations_as_json(const ExplanationReport& report);

// These throw InputError.
std::vector<CheckedKernel> parse_checks(const std::string& text, const std::string& file);
ExplanationReport parse_explanations(const std::string& text, const std::string& file);

}  // namespace clgauge
