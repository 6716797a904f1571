// The DXIL target's compile function. docs/dxil.md describes what it writes.
#pragma once

#include <optional>
#include <vector>

#include "compiler/dxil/shader_model.h"
#include "compiler/request.h"

namespace scoria {
class Arena;
}

namespace scoria::dxil {

constexpr std::string_view kTargetName = "dxil";

struct Options {
  ShaderModel model = kDefaultModel;
  // 0 unless one is required. The key's subgroup size means nothing here.
  uint32_t wave_size = 0;
};

// It lies in the arena.
struct CompiledShader {
  std::span<const uint32_t> container;
  std::span<const Statistic> statistics;
};

std::optional<CompileFailure> compile(const Options& options, const CompileRequest& request,
                                      Arena& arena, CompiledShader& shader) noexcept;

// Fails, and names the stage, unless it is compute.
void check_stage(Stage stage);

std::vector<PassInfo> list_passes();

}  // namespace scoria::dxil
