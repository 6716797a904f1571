#include "compiler/backend/inspector.h"

#include "util/text.h"

namespace scoria {
namespace {

struct LoopInputs {
  std::span<const backend::Temp> vector;
  std::span<const backend::Temp> scalar;
};

// By id.
std::span<const backend::Temp> defined_temps(const backend::Program& program) {
  const auto temps = program.arena().array<backend::Temp>(program.temp_count);
  for (const backend::Block& block : program.blocks) {
    for (const Vec<backend::Instr*>* list : {&block.phis, &block.instrs}) {
      for (const backend::Instr* instr : *list) {
        for (const backend::Definition& result : instr->definitions()) {
          if (result.is_temp()) temps[result.id()] = result.temp();
        }
      }
    }
  }
  return temps;
}

std::string state_name(const backend::Block& header) {
  return fmt::format("live_in.{}", header.index);
}

}  // namespace

SCORIA_STATE(LoopInputs, vector, scalar);

namespace backend {

std::string print_statistics(std::span<const Statistic> statistics) {
  std::string text;
  for (const Statistic& statistic : statistics) {
    append(text, "{}: {}\n", statistic.name, statistic.value);
  }
  return text;
}

std::string print_loop_inputs(const Program& program, const Liveness& liveness) {
  std::string text;
  for (const Block& block : program.blocks) {
    if (block.kind != BlockKind::loop_header) continue;
    const auto& live_in = liveness.blocks[block.index].live_in;
    text += print_state(state_name(block), LoopInputs{live_in.vector, live_in.scalar});
  }
  return text;
}

Liveness read_loop_inputs(Program& program, const Route& route) {
  Arena& arena = program.arena();
  const std::span<const Temp> defined = defined_temps(program);
  Liveness liveness = {arena.array<BlockLiveness>(program.blocks.size())};
  for (const Block& block : program.blocks) {
    if (block.kind != BlockKind::loop_header) continue;
    LoopInputs inputs;
    route.state->read(state_name(block), inputs);
    for (const File file : kFiles) {
      const std::span<const Temp> temps = file == File::vector ? inputs.vector : inputs.scalar;
      for (const Temp temp : temps) {
        const bool exists = temp && temp.id() < defined.size() && defined[temp.id()] == temp;
        if (exists && temp.file() == file) continue;
        fail(ErrorKind::invalid_input, "{}: {} names %{}, which the program lacks", route.file,
             state_name(block), temp.id());
      }
      liveness.blocks[block.index].live_in[file] = arena.copy(temps);
    }
  }
  const std::span<const BlockLiveness> given = arena.copy(liveness.blocks);
  with_file_name(route.file, [&] { recompute_liveness(program, liveness); });
  for (const Block& block : program.blocks) {
    if (block.kind != BlockKind::loop_header) continue;
    for (const File file : kFiles) {
      const std::span<const Temp> listed = given[block.index].live_in[file];
      for (const Temp temp : liveness.blocks[block.index].live_in[file]) {
        if (std::find(listed.begin(), listed.end(), temp) != listed.end()) continue;
        fail(ErrorKind::invalid_input, "{}: {} lacks %{}, which is live there", route.file,
             state_name(block), temp.id());
      }
    }
  }
  return liveness;
}

}  // namespace backend
}  // namespace scoria
