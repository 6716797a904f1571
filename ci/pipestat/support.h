// Decides whether a device can be asked to compile a shader.
#pragma once

#include "device_features.h"
#include "reflect.h"

namespace scoria::pipestat {

// Throws a "skipped" Rejection that names the first missing capability or exceeded limit.
// A capability that this tool has no rule for counts as missing and is named by its number.
void require_support(const DeviceFeatures& features, const Shader& shader);

}  // namespace scoria::pipestat
