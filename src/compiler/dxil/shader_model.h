#pragma once

#include <cstdint>
#include <string_view>

#include "util/error.h"

namespace scoria::dxil {

// Shader model 6.N, whose DXIL is version 1.N.
enum class ShaderModel : uint8_t { v6_0, v6_1, v6_2, v6_3, v6_4, v6_5, v6_6 };

constexpr uint32_t kMajorModel = 6;
constexpr ShaderModel kDefaultModel = ShaderModel::v6_2;
constexpr ShaderModel kNewestModel = ShaderModel::v6_6;

// The first model that has each.
constexpr ShaderModel kWith16Bits = ShaderModel::v6_2;
constexpr ShaderModel kWithRawBufferOps = ShaderModel::v6_2;
constexpr ShaderModel kWithDenormalModes = ShaderModel::v6_2;
constexpr ShaderModel kWithPackedDots = ShaderModel::v6_4;
constexpr ShaderModel kWithWideAtomics = ShaderModel::v6_6;
constexpr ShaderModel kWithWaveSize = ShaderModel::v6_6;
constexpr ShaderModel kWithAnnotatedHandles = ShaderModel::v6_6;

constexpr uint32_t minor_of(ShaderModel model) { return static_cast<uint32_t>(model); }

inline void require_model(ShaderModel model, ShaderModel first, std::string_view feature) {
  if (model >= first) return;
  fail(ErrorKind::unsupported, "{} needs shader model 6.{}, and this is 6.{}", feature,
       minor_of(first), minor_of(model));
}

[[noreturn]] inline void cannot_express(std::string_view feature) {
  fail(ErrorKind::unsupported, "DXIL up to shader model 6.{} cannot express {}",
       minor_of(kNewestModel), feature);
}

}  // namespace scoria::dxil
