#include "compiler/backend/validate.h"

#include <algorithm>
#include <string>

#include "util/error.h"

namespace scoria::backend {
namespace {

// Of one CFG, in which only back edges lead to an earlier block.
class Dominators {
 public:
  Dominators(const Program& program, File file)
      : nodes_(program.arena().array<Node>(program.blocks.size())) {
    for (const Block& block : program.blocks) {
      const Vec<uint32_t>& predecessors = block.predecessors[file];
      // The latest first, so that the breaks of a loop take one climb in all.
      uint32_t parent = block.index;
      for (uint32_t i = predecessors.size(); i-- > 0;) {
        uint32_t other = predecessors[i];
        if (other >= block.index) continue;
        if (parent == block.index) parent = other;
        while (other != parent) {
          uint32_t& later = other > parent ? other : parent;
          later = nodes_[later].parent;
        }
      }
      nodes_[block.index].parent = predecessors.empty() ? 0 : parent;
    }
    for (size_t i = nodes_.size(); i-- > 1;) {
      Node& parent = nodes_[nodes_[i].parent];
      nodes_[i].first = parent.size;
      parent.size += nodes_[i].size;
    }
    for (Node& node : nodes_.subspan(1)) node.first += nodes_[node.parent].first;
  }

  bool dominates(uint32_t a, uint32_t b) const {
    return nodes_[b].first - nodes_[a].first < nodes_[a].size;
  }

 private:
  // A subtree is a range of preorder numbers.
  struct Node {
    uint32_t parent = 0;
    uint32_t first = 0;
    uint32_t size = 1;
  };

  std::span<Node> nodes_;
};

unsigned total_size(std::span<const Operand> values) {
  unsigned size = 0;
  for (const Operand& value : values) size += value.size();
  return size;
}

class Validator {
 public:
  Validator(const Program& program, bool is_ssa)
      : program_(program),
        is_ssa_(is_ssa),
        origins_(program.arena().array<Origin>(program.temp_count)) {}

  void run() {
    require(!program_.blocks.empty(), "the program is empty");
    for (const Block& block : program_.blocks) check_block(block);
    for_each_instr([&](const Block& block, const Instr& instr) {
      check_instr(block, instr);
      for (const Definition& definition : instr.definitions()) define(definition);
    });
    const PerFile<Dominators> dominators = {{program_, File::vector}, {program_, File::scalar}};
    for_each_instr([&](const Block& block, const Instr& instr) {
      for (unsigned i = 0; i < instr.operand_count; ++i) {
        const Operand& operand = instr.operand(i);
        if (!operand.is_temp()) continue;
        const uint32_t user = in_phi() ? block.predecessors[operand.file()][i] : block.index;
        check_use(operand.temp(), user, dominators[operand.file()]);
      }
    });
  }

 private:
  struct Origin {
    Temp temp;
    uint32_t block = 0;
    int64_t place = 0;
  };

  template <typename... Args>
  void require(bool condition, fmt::format_string<Args...> format, Args&&... arguments) const {
    if (!condition) report(fmt::vformat(format, fmt::make_format_args(arguments...)));
  }

  [[noreturn]] void report(const std::string& cause) const {
    if (!in_instrs_) fail(ErrorKind::internal, "invalid IR in block {}: {}", block_, cause);
    fail(ErrorKind::internal, "invalid IR in block {}, {} {}: {}", block_,
         in_phi() ? "phi" : "instruction",
         in_phi() ? place_ + program_.blocks[block_].phis.size() : place_, cause);
  }

  bool in_phi() const { return place_ < 0; }

  template <typename Function>
  void for_each_instr(Function&& function) {
    in_instrs_ = true;
    for (const Block& block : program_.blocks) {
      block_ = block.index;
      place_ = -int64_t{block.phis.size()};
      for (const Vec<Instr*>* list : {&block.phis, &block.instrs}) {
        for (const Instr* instr : *list) {
          function(block, *instr);
          ++place_;
        }
      }
    }
  }

  void check_block(const Block& block) {
    block_ = static_cast<uint32_t>(&block - program_.blocks.data());
    require(block.index == block_, "it has the index {}", block.index);
    for (const File file : kFiles) check_edges(block, file);
    const Successors& successors = block.successors.scalar;
    const bool is_last = block_ + 1 == program_.blocks.size();
    require((successors.size() == 0) == is_last, "only the last block has no successor");
    require((successors.size() == 2) == (block.branch != Branch::none),
            "a branch needs two linear successors, and the reverse");
    if (block.branch != Branch::none) {
      require(successors[0] == block_ + 1, "its first successor is not the next block");
      require(!block.instrs.empty() && !block.instrs.back()->is_pseudo(), "it has no terminator");
    }
    require(!block.is_latch() || !is_last, "its loop has no exit");
    check_markers(block);
  }

  void check_edges(const Block& block, File file) {
    const Vec<uint32_t>& predecessors = block.predecessors[file];
    const Successors& successors = block.successors[file];
    const char* cfg = file == File::vector ? "logical" : "linear";
    if (file == File::vector && !block.logical) {
      require(predecessors.empty() && successors.size() == 0, "it is not logical, but has an edge");
      return;
    }
    require(predecessors.empty() == (block_ == 0), "only the first block has no {} predecessor",
            cfg);
    const bool is_header = block.kind == BlockKind::loop_header;
    require(!is_header || predecessors.size() == 2, "a loop header needs two predecessors");
    for (uint32_t i = 0; i < predecessors.size(); ++i) {
      require(predecessors[i] < program_.blocks.size(), "a predecessor does not exist");
      require((predecessors[i] >= block_) == (is_header && i == 1),
              "back edges are the second predecessors of loop headers");
      const Successors& theirs = program_.blocks[predecessors[i]].successors[file];
      require(std::find(theirs.begin(), theirs.end(), block_) != theirs.end(),
              "block {} does not lead here", predecessors[i]);
      const bool is_joined = predecessors.size() > 1 || !block.phis.empty();
      require(!is_joined || theirs.size() == 1 || (theirs[1] == block_ && !is_header),
              "the {} edge from block {} has no place for copies", cfg, predecessors[i]);
    }
    for (uint32_t i = 0; i < successors.size(); ++i) {
      require(successors[i] < program_.blocks.size(), "a successor does not exist");
      const Vec<uint32_t>& theirs = program_.blocks[successors[i]].predecessors[file];
      const uint32_t place = successors.phi_operands[i];
      require(place < theirs.size() && theirs[place] == block_, "block {} does not list it",
              successors[i]);
    }
  }

  void check_markers(const Block& block) const {
    unsigned markers = 0;
    for (const Instr* instr : block.instrs) {
      if (instr->opcode != kLogicalBegin && instr->opcode != kLogicalEnd) continue;
      require(instr->opcode == (markers++ ? kLogicalEnd : kLogicalBegin), "a marker is misplaced");
    }
    require(markers == (block.logical ? 2 : 0), "it has {} markers", markers);
  }

  void check_instr(const Block& block, const Instr& instr) {
    if (instr.opcode == kLogicalBegin) in_logical_part_ = true;
    if (instr.opcode == kLogicalEnd) in_logical_part_ = false;
    require(in_phi() == (instr.opcode <= kLinearPhi), "phis, and only phis, are in their list");
    for (const Operand& operand : instr.operands()) {
      check_value(instr, operand);
      require(operand.constraint() <= Constraint::fixed && !operand.early_clobber,
              "an operand has the constraint of a definition");
    }
    for (const Definition& definition : instr.definitions()) {
      check_value(instr, definition);
      check_definition(instr, definition);
      require(!definition.is_temp() || in_phi() || &instr != block.terminator(),
              "a terminator defines a temp");
    }
    if (in_phi()) {
      check_phi(block, instr);
    } else if (instr.is_pseudo()) {
      check_pseudo(instr);
    }
  }

  void check_value(const Instr& instr, const Operand& value) const {
    const bool is_plain = value.constraint() == Constraint::none && !value.early_clobber;
    require(is_plain || value.is_temp(), "only a temp can have a constraint");
    require(!instr.is_pseudo() || instr.opcode == kEntry || (is_plain && !value.is_special()),
            "a pseudo-instruction has a constraint or a special register");
    if (!value.is_temp()) return;
    require(value.id() > 0 && value.id() < program_.temp_count && value.size() > 0,
            "%{} was not made by the program", value.id());
    require(value.file() == File::scalar || in_logical_part_ || in_phi(),
            "%{} is a vector outside the logical part", value.id());
    if (value.is_fixed() || value.constraint() == Constraint::prefer_register) {
      require(value.reg % program_.alignment(value.reg_class()) == 0 &&
                  value.reg + program_.footprint(value.reg_class()) <= kMaxFileSize,
              "%{} cannot lie at {}", value.id(), value.reg);
    }
  }

  void check_definition(const Instr& instr, const Definition& definition) const {
    require(definition.is_temp() || definition.is_special() ||
                (definition.is_undef() && instr.opcode == kSplit),
            "a definition is neither a temp nor a special register");
    if (definition.constraint() < Constraint::prefer_operand) return;
    require(definition.operand_index() < instr.operand_count, "%{} names no operand",
            definition.id());
    if (!definition.is_tied()) return;
    const Operand& tied = instr.operand(definition.operand_index());
    if (tied.is_undef()) return;
    require(tied.is_temp() && tied.reg_class() == definition.reg_class() && !tied.is_fixed(),
            "%{} cannot be tied to its operand", definition.id());
    for (const Definition& other : instr.definitions()) {
      require(&other == &definition || !other.is_tied() ||
                  other.operand_index() >= instr.operand_count ||
                  instr.operand(other.operand_index()).data != tied.data,
              "two definitions are tied to %{}", tied.id());
    }
  }

  void check_phi(const Block& block, const Instr& phi) const {
    const File file = phi.opcode == kPhi ? File::vector : File::scalar;
    require(phi.definition_count == 1 && phi.definition().file() == file,
            "a phi defines one temp of its file");
    require(phi.operand_count == block.predecessors[file].size() && phi.operand_count > 0,
            "a phi needs an operand for each predecessor");
    for (uint32_t i = 0; i < phi.operand_count; ++i) {
      const Operand& source = phi.operand(i);
      require(!source.is_temp() || source.reg_class() == phi.definition().reg_class(),
              "operand {} is of another class", i);
      const Branch branch = program_.blocks[block.predecessors[file][i]].branch;
      require(file == File::scalar || branch != Branch::divergent_if,
              "the lanes that skip the if have no block for copies");
    }
  }

  void check_pseudo(const Instr& instr) const {
    const auto operands = instr.operands();
    const auto definitions = instr.definitions();
    switch (instr.opcode) {
      case kParallelCopy:
        require(operands.size() == definitions.size(), "a copy needs an operand per definition");
        for (size_t i = 0; i < operands.size(); ++i) {
          check_transfer(definitions.subspan(i, 1), operands.subspan(i, 1));
        }
        break;
      case kCollect:
        require(definitions.size() == 1, "a collect has one definition");
        check_transfer(definitions, operands);
        break;
      case kSplit:
        require(operands.size() == 1 && operands[0].is_temp(), "a split reads one temp");
        check_transfer(definitions, operands);
        break;
      case kSpill:
      case kReload:
        require(operands.size() == (instr.opcode == kSpill) &&
                    definitions.size() == (instr.opcode == kReload),
                "a spill reads one value, and a reload defines one");
        break;
      case kEntry:
        require(block_ == 0 && place_ > 0 && operands.empty() &&
                    program_.blocks[0].instrs[place_ - 1]->opcode == kLogicalBegin,
                "entry must follow the first logical_begin, and reads nothing");
        for (const Definition& argument : definitions) {
          require(argument.is_fixed() || argument.is_special(), "an argument is not fixed");
        }
        break;
      default:
        require((instr.opcode == kLogicalBegin || instr.opcode == kLogicalEnd) &&
                    operands.empty() && definitions.empty(),
                "this pseudo-instruction cannot stand here");
    }
  }

  void check_transfer(std::span<const Definition> to, std::span<const Operand> from) const {
    require(total_size(to) == total_size(from), "it copies {} halves into {}", total_size(from),
            total_size(to));
    const auto has = [](std::span<const Operand> values, File file) {
      return std::any_of(values.begin(), values.end(), [&](const Operand& value) {
        return value.is_temp() && value.file() == file;
      });
    };
    require(!has(to, File::scalar) || !has(from, File::vector), "it copies a vector to a scalar");
  }

  void define(const Definition& definition) {
    if (!definition.is_temp()) return;
    Origin& origin = origins_[definition.id()];
    require(!origin.temp || (!is_ssa_ && origin.temp == definition.temp()), "%{} is defined twice",
            definition.id());
    origin = {definition.temp(), block_, place_};
  }

  void check_use(Temp temp, uint32_t user, const Dominators& dominators) const {
    const Origin& origin = origins_[temp.id()];
    require(static_cast<bool>(origin.temp), "%{} is never defined", temp.id());
    require(origin.temp == temp, "%{} is defined with another class", temp.id());
    if (!is_ssa_) return;
    const bool in_order = in_phi() || origin.block != block_ || origin.place < place_;
    require(in_order && dominators.dominates(origin.block, user),
            "the definition of %{} does not dominate its use", temp.id());
  }

  const Program& program_;
  bool is_ssa_;
  std::span<Origin> origins_;
  uint32_t block_ = 0;
  int64_t place_ = 0;  // Negative for phis.
  bool in_instrs_ = false;
  bool in_logical_part_ = false;
};

}  // namespace

void validate(const Program& program) { Validator(program, true).run(); }

void validate_shape(const Program& program) { Validator(program, false).run(); }

}  // namespace scoria::backend
