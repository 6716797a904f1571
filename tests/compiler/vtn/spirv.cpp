#include "compiler/vtn/spirv.h"

#include <map>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>
#include <sstream>
#include <stdexcept>

#include "compiler/nir/interpreter.h"
#include "compiler/nir/validate.h"
#include "compiler/vtn/module.h"
#include "support/text_test.h"

namespace scoria::test {
namespace {

spvtools::MessageConsumer into(std::string& messages) {
  return [&messages](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    messages += message;
  };
}

// For a damaged module, the translation gives the error.
Stage stage_of(const vtn::Module& module) {
  try {
    return vtn::find_stage(module, "main").value_or(Stage::compute);
  } catch (const CompileError&) {
    return Stage::compute;
  }
}

}  // namespace

std::string in_frame(const std::string& sections) {
  static const std::string frame = read_file(SCORIA_TESTS_DIR "/compiler/vtn/frame.spvasm");
  std::map<std::string, std::string> parts;
  std::string name;
  std::istringstream given(sections);
  for (std::string line; std::getline(given, line);) {
    if (line.starts_with(";; ")) name = line;
    parts[name] += line + "\n";
  }
  std::string text = parts[""];
  const bool is_fragment = sections.find("OpEntryPoint Fragment") != std::string::npos;
  std::istringstream lines(frame);
  for (std::string line; std::getline(lines, line);) {
    if (is_fragment && line.find("LocalSize") != std::string::npos) {
      line = "OpExecutionMode %main OriginUpperLeft";
    } else if (is_fragment && line.ends_with("LocalInvocationIndex")) {
      line =
          "OpDecorate %index_variable BuiltIn SubgroupLocalInvocationId\nOpDecorate "
          "%index_variable Flat";
    }
    const std::string word = line.substr(0, line.find(' '));
    const bool is_single = word == "OpMemoryModel" || word == "OpEntryPoint";
    if (is_single && sections.find(word) != std::string::npos) continue;
    text += line.starts_with(";; ") ? parts[line] : line + "\n";
  }
  return text;
}

Words assemble(const std::string& text) {
  const bool is_newest = text.find("; version: 1.6") != std::string::npos;
  spvtools::SpirvTools tools(is_newest ? SPV_ENV_VULKAN_1_3 : SPV_ENV_VULKAN_1_1);
  std::string messages;
  tools.SetMessageConsumer(into(messages));
  Words words;
  if (!tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
    throw std::runtime_error("spirv-as: " + messages);
  }
  return words;
}

std::string objection_to(const Words& words) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  std::string messages;
  tools.SetMessageConsumer(into(messages));
  return tools.Validate(words) ? "" : messages;
}

Words optimized(const Words& words, const std::vector<std::string>& flags) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
  std::string messages;
  optimizer.SetMessageConsumer(into(messages));
  Words result;
  if (!optimizer.RegisterPassesFromFlags(flags) ||
      !optimizer.Run(words.data(), words.size(), &result)) {
    throw std::runtime_error("spirv-opt: " + messages);
  }
  return result;
}

nir::Shader translate(const Words& words, Arena& arena, nir::RewriteGate gate,
                      std::span<const Specialization> specializations, vtn::Features features,
                      bool demotes) {
  vtn::Module module;
  if (const auto failure = vtn::open_module(words, module)) {
    throw CompileError(failure->kind, failure->message);
  }
  const auto stage = stage_of(module);
  const StageSource source = {stage, &module, "main", specializations};
  const GraphicsKey key;
  const vtn::Options options = {.max_shared_bytes = 32768,
                                .max_workgroup_invocations = 1024,
                                .relaxes_to_halves = true,
                                .features = features,
                                .terminates_by_demoting = demotes,
                                .graphics = &key};
  const nir::Shader shader = vtn::translate(source, options, gate, arena);
  if (const auto violation = nir::validate(shader)) {
    throw CompileError(ErrorKind::internal, "invalid nir: " + violation->cause);
  }
  return shader;
}

Words run(const Words& module, Words data, nir::RewriteGate gate) {
  Arena arena;
  return run(translate(module, arena, gate), std::move(data));
}

Words run(const nir::Shader& shader, Words data) {
  const nir::BoundBuffer buffer = {.memory = std::as_writable_bytes(std::span(data))};
  nir::interpret(shader, {.subgroup_size = kLanes, .buffers = {&buffer, 1}});
  return data;
}

}  // namespace scoria::test
