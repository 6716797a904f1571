#include "generated/glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace scoria::test {

std::vector<uint32_t> compile_glsl(const std::string& source, Stage stage, unsigned minor_version) {
  constexpr EShLanguage kLanguages[] = {EShLangCompute, EShLangVertex, EShLangFragment};
  const EShLanguage language = kLanguages[static_cast<size_t>(stage)];
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  constexpr int kDefaultVersion = 460;
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const char* const text = source.c_str();
  glslang::TShader shader(language);
  shader.setStrings(&text, 1);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(
                                                 glslang::EShTargetSpv_1_0 | minor_version << 8));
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

std::vector<uint32_t> in_ssa_form(const std::vector<uint32_t>& module, bool further) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.RegisterPassesFromFlags({"--wrap-opkill", "--eliminate-dead-branches", "--merge-return",
                                     "--inline-entry-points-exhaustive",
                                     "--eliminate-dead-functions"});
  if (further) optimizer.RegisterPassesFromFlags({"--private-to-local", "--scalar-replacement"});
  optimizer.RegisterPassFromFlag("--ssa-rewrite");
  if (further) {
    optimizer.RegisterPassesFromFlags({"--simplify-instructions", "--if-conversion",
                                       "--eliminate-dead-branches", "--merge-blocks"});
  }
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> result;
  if (!optimizer.Run(module.data(), module.size(), &result, options)) {
    throw std::runtime_error("spirv-opt failed");
  }
  return result;
}

void add_float_controls(std::vector<uint32_t>& module, bool flushes) {
  constexpr size_t kHeaderWords = 5;
  constexpr char kExtension[] = "SPV_KHR_float_controls";
  const auto first_word = [](spv::Op op, uint32_t words) {
    return words << spv::WordCountShift | op;
  };
  size_t capabilities_end = 0;
  size_t entry_end = 0;
  uint32_t entry = 0;
  std::vector<uint32_t> modes;
  for (size_t at = kHeaderWords, end = 0; at < module.size(); at = end) {
    end = at + (module[at] >> spv::WordCountShift);
    const uint32_t op = module[at] & spv::OpCodeMask;
    if (op == spv::OpCapability) capabilities_end = end;
    if (op == spv::OpEntryPoint) std::tie(entry, entry_end) = std::pair(module[at + 2], end);
    if (op != spv::OpTypeFloat) continue;
    for (const uint32_t mode :
         {spv::ExecutionModeSignedZeroInfNanPreserve,
          flushes ? spv::ExecutionModeDenormFlushToZero : spv::ExecutionModeDenormPreserve}) {
      modes.insert(modes.end(), {first_word(spv::OpExecutionMode, 4), entry, mode, module[at + 2]});
    }
  }
  constexpr uint32_t kNameWords = sizeof(kExtension) / sizeof(uint32_t) + 1;
  std::vector<uint32_t> declarations = {
      first_word(spv::OpCapability, 2), spv::CapabilitySignedZeroInfNanPreserve,
      first_word(spv::OpCapability, 2),
      flushes ? spv::CapabilityDenormFlushToZero : spv::CapabilityDenormPreserve,
      first_word(spv::OpExtension, 1 + kNameWords)};
  declarations.resize(declarations.size() + kNameWords);
  std::memcpy(&declarations[declarations.size() - kNameWords], kExtension, sizeof(kExtension));
  module.insert(module.begin() + static_cast<ptrdiff_t>(entry_end), modes.begin(), modes.end());
  module.insert(module.begin() + static_cast<ptrdiff_t>(capabilities_end), declarations.begin(),
                declarations.end());
}

}  // namespace scoria::test
