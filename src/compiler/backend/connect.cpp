#include "compiler/backend/connect.h"

#include "compiler/backend/copy_list.h"
#include "compiler/backend/edges.h"

namespace scoria::backend {
namespace {

class Connector {
 public:
  Connector(Program& program, const Liveness& liveness, const Registers& registers,
            std::span<const Boundaries> boundaries)
      : program_(program),
        liveness_(liveness),
        registers_(registers),
        boundaries_(boundaries),
        copies_(program) {}

  void run() {
    EdgeInserter inserter(program_);
    for (Block& block : program_.blocks) {
      for (const File file : kFiles) {
        const Vec<uint32_t>& predecessors = block.predecessors[file];
        if (predecessors.size() < 2 && block.phis.empty()) continue;
        for (uint32_t edge = 0; edge < predecessors.size(); ++edge) {
          gather_edge_copies(block, file, edge);
          if (copies_.empty()) continue;
          const std::array copy = {copies_.take()};
          Block* head = skipping_head(block, file, predecessors[edge]);
          if (head && spares_arm(*copy[0], *head, file)) {
            head->insert(head->logical_end(), copy);
          } else {
            inserter.insert(file, predecessors[edge], copy);
          }
        }
      }
    }
    inserter.finish();
  }

 private:
  // If the edge skips an if without else, the block that branches. Copies there cost neither a jump
  // nor a switch of lanes, and do not wait for what the arm loads.
  Block* skipping_head(const Block& merge, File file, uint32_t predecessor) const {
    if (merge.kind != BlockKind::merge) return nullptr;
    Block& head = program_.blocks[merge.opener];
    const Block& from = program_.blocks[predecessor];
    if (from.kind == BlockKind::invert) {
      const bool is_empty = from.logical && from.logical_end() == from.logical_begin() + 1;
      return file == File::vector && is_empty ? &head : nullptr;
    }
    if (predecessor != head.index || head.branch != Branch::uniform_if) return nullptr;
    const bool only_branches =
        head.logical_end() + 2 == head.instrs.size() && head.terminator()->operand_count == 0;
    return file == File::vector || only_branches ? &head : nullptr;
  }

  // Whether the copy overwrites nothing that lives into the arm.
  bool spares_arm(const Instr& copy, const Block& head, File file) {
    RegisterSet written;
    for (const Definition& to : copy.definitions()) {
      written.add(to.reg, program_.footprint(to.reg_class()));
    }
    const std::span<const Temp> live = liveness_.blocks[head.index + 1].live_in[file];
    note(boundaries_[head.index].exit[file], &Crossing::from, true);
    const bool spares = std::none_of(live.begin(), live.end(), [&](Temp temp) {
      return written.overlaps(crossing(temp, &Crossing::from), temp.size());
    });
    note(boundaries_[head.index].exit[file], &Crossing::from, false);
    return spares;
  }

  void gather_edge_copies(Block& block, File file, uint32_t edge) {
    const auto before = boundaries_[block.predecessors[file][edge]].exit[file];
    const auto after = boundaries_[block.index].entry[file];
    if (!before.empty() || !after.empty()) {
      note(before, &Crossing::from, true);
      note(after, &Crossing::to, true);
      for (const Temp temp : liveness_.blocks[block.index].live_in[file]) {
        copies_.move(temp, crossing(temp, &Crossing::to), crossing(temp, &Crossing::from));
      }
    }
    for (Instr* phi : block.phis) {
      const Definition& result = phi->definition();
      if (result.file() != file || phi->operand(edge).is_undef()) continue;
      Operand& source = phi->operand(edge);
      if (source.is_temp()) {
        copies_.move(source.temp(), result.reg, crossing(source.temp(), &Crossing::from));
        source.reg = result.reg;
      } else {
        const Operand loaded = at(program_.new_temp(result.reg_class()), result.reg);
        copies_.add(loaded, std::exchange(source, loaded));
      }
    }
    note(before, &Crossing::from, false);
    note(after, &Crossing::to, false);
  }

  // Where a value is at the two ends of the edge at hand, if not at home.
  struct Crossing {
    uint16_t from = kNoRegister;
    uint16_t to = kNoRegister;
  };

  void note(std::span<const Displacement> displaced, uint16_t Crossing::*end, bool present) {
    if (displaced.empty()) return;
    if (crossings_.empty()) crossings_ = program_.arena().array<Crossing>(program_.temp_count);
    for (const Displacement& entry : displaced) {
      crossings_[entry.temp.id()].*end = present ? entry.position : kNoRegister;
    }
  }

  unsigned crossing(Temp temp, uint16_t Crossing::*end) const {
    const unsigned position = crossings_.empty() ? kNoRegister : crossings_[temp.id()].*end;
    return position == kNoRegister ? registers_.home(temp) : position;
  }

  Program& program_;
  const Liveness& liveness_;
  const Registers& registers_;
  std::span<const Boundaries> boundaries_;
  std::span<Crossing> crossings_;
  CopyList copies_;
};

}  // namespace

void connect_edges(Program& program, const Liveness& liveness, const Registers& registers,
                   std::span<const Boundaries> boundaries) {
  Connector(program, liveness, registers, boundaries).run();
}

}  // namespace scoria::backend
