// Two walks: one that indexes the functions, and one that builds SSA from what the entry point can
// reach. Ids, word counts and types are checked as they are read, so any input gives valid nir or
// an error.
#include "compiler/vtn/translate.h"

#include "compiler/vtn/body.h"
#include "compiler/vtn/declarations.h"
#include "compiler/vtn/stage_io.h"
#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

void run(Context& context, const StageSource& source, const Options& options) {
  Usages usages(context);
  const Declarations declarations = read_declarations(context, usages, source, options);
  index_functions(context, usages);

  context.current = declarations.entry_point;
  Function& entry_point = *context.id(declarations.entry_point[2], Id::Kind::function).function;
  if (!entry_point.parameters.empty()) malformed("the entry point has parameters");
  if (context.type(entry_point.start[1]).kind != Type::Kind::void_type) {
    malformed("the entry point returns a value");
  }
  order_functions(context, usages, entry_point);

  Placement placement(context, usages, options);
  context.placement = &placement;
  StageIo io(context);
  context.io = &io;
  translate_body(context, placement, declarations.variables, entry_point);
  context.current = declarations.entry_point;
  io.store_outputs();
}

}  // namespace

void refuse_instruction(Instruction instruction) {
  const Shape shape = instruction.shape();
  if (shape.topic == Topic::type || shape.topic == Topic::constant ||
      shape.topic == Topic::annotation) {
    unsupported("it is not supported, or not in this place");
  }
  unsupported("it is not supported in this stage on this device");
}

nir::Shader translate(const StageSource& source, const Options& options, nir::RewriteGate& gate,
                      Arena& arena) {
  SCORIA_ASSERT(source.stage == Stage::compute || options.graphics);
  const Module& module = *source.module;
  nir::Interface interface(arena);
  interface.stage = source.stage;
  interface.has_locations = options.keep_locations;
  nir::Shader shader(arena, interface, module.instruction_count);
  Context context(module, options, shader, gate);
  try {
    run(context, source, options);
  } catch (const CompileError& error) {
    if (error.kind() == ErrorKind::out_of_memory) throw;
    constexpr const char* kSubjects[] = {"SPIR-V", "SPIR-V of the vertex shader,",
                                         "SPIR-V of the fragment shader,"};
    const char* subject = kSubjects[static_cast<size_t>(source.stage)];
    if (!context.current) fail(error.kind(), "SPIR-V: {}", error.what());
    fail(error.kind(), "{} word {}, {}: {}", subject, context.current.words() - module.words.data(),
         opcode_name(context.current.opcode()), error.what());
  }
  return shader;
}

}  // namespace scoria::vtn
