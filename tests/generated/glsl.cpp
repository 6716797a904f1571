#include "generated/glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

namespace scoria::test {

std::vector<uint32_t> compile_glsl(const std::string& source, Stage stage) {
  constexpr EShLanguage kLanguages[] = {EShLangCompute, EShLangVertex, EShLangFragment};
  const EShLanguage language = kLanguages[static_cast<size_t>(stage)];
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  constexpr int kDefaultVersion = 460;
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const char* const text = source.c_str();
  glslang::TShader shader(language);
  shader.setStrings(&text, 1);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, rules)) {
    throw std::runtime_error(shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) throw std::runtime_error(program.getInfoLog());
  std::vector<uint32_t> module;
  glslang::GlslangToSpv(*program.getIntermediate(language), module);
  return module;
}

std::vector<uint32_t> in_ssa_form(const std::vector<uint32_t>& module) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  optimizer.RegisterPassesFromFlags({"--eliminate-dead-branches", "--merge-return",
                                     "--inline-entry-points-exhaustive",
                                     "--eliminate-dead-functions", "--ssa-rewrite"});
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> result;
  if (!optimizer.Run(module.data(), module.size(), &result, options)) {
    throw std::runtime_error("spirv-opt failed");
  }
  return result;
}

}  // namespace scoria::test
