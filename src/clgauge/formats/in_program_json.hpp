#pragma once

#include "clgauge/results/json.hpp"
#include "clgauge/results/tuning.hpp"

namespace clgauge {

void to_json(Json& json, const InProgram& trial);
void from_json(const Json& json, InProgram& trial);

}  // namespace clgauge
