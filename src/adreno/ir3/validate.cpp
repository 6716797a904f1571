// The encoder knows what each slot and field may hold, so it is asked. This file adds what cuts
// across slots and instructions.
#include <algorithm>

#include "adreno/ir3/access.h"
#include "adreno/ir3/encoding.h"
#include "adreno/ir3/occupancy.h"
#include "adreno/ir3/passes.h"
#include "adreno/ir3/text.h"
#include "compiler/backend/register_set.h"
#include "util/error.h"

namespace scoria::ir3 {
namespace {

using isa::Format;

void require(bool condition, const char* cause) {
  if (!condition) fail(ErrorKind::internal, "{}", cause);
}

bool is_single(Operand operand) { return component_count(operand.reg_class()) == 1; }

void check_branch(const Instr& instr) {
  const auto fields = instr.fields<BranchFields>();
  unsigned predicates = fields.test < Test::elected ? 1 : 0;
  if (fields.test == Test::both || fields.test == Test::either) predicates = 2;
  require(instr.operand_count == predicates && instr.definition_count == 0,
          "wrong number of operands");
  require(std::all_of(instr.operands().begin(), instr.operands().end(), is_predicate),
          "a predicate is needed");
}

void check_scan(const Instr& instr) {
  require(instr.definition_count == 3 && instr.operand_count == 2, "wrong number of operands");
  require(instr.definition().reg_class() == shared_class(), "the total must be shared");
  for (const Operand vector : {instr.definition(1), instr.definition(2), instr.operand(0)}) {
    require(vector.is_temp() && vector.reg_class() == full_class(), "a full register is needed");
  }
  require(instr.definition(1).early_clobber && instr.operand(1).is_constant(),
          "it needs an early clobber and an immediate");
}

void check_constant_store(const Program& program, const Instr& instr) {
  require(program.gpu->can.has_scalar_alu, "this GPU stores constants from vector registers");
  require(instr.definition_count == 1 && instr.operand_count == 1, "wrong number of operands");
  const unsigned words = instr.operand(0).reg_class().word_count();
  require(words <= kVec4 && instr.operand(0).reg_class() == full_class(words) &&
              instr.definition().reg_class() == shared_class(words),
          "it takes up to four full registers, and as many shared ones");
}

void check_macro(const Program& program, const Instr& instr) {
  const Opcode opcode = opcode_of(instr);
  if (opcode == kScanClusters) return check_scan(instr);
  if (opcode == kStoreConstants) return check_constant_store(program, instr);
  if (opcode == kTerminate) {
    return require(
        instr.definition_count == 0 && instr.operand_count == 1 && is_predicate(instr.operand(0)),
        "it takes a predicate alone");
  }
  const unsigned operands = opcode == kReadWhere ? 2 : opcode != kElect;
  require(instr.definition_count == 1 && instr.operand_count == operands,
          "wrong number of operands");
  const Definition result = instr.definition();
  require(result.is_temp(), "the result must be a temp");
  require(operands == 0 || is_predicate(instr.operand(0)), "a predicate is needed");
  if (opcode == kBallot) {
    require(result.reg_class() == shared_class(program.wave_size / 32) && !program.may_double,
            "the result must have a bit for each fiber");
  } else {
    require(is_single(result) && is_shared(result) == (opcode == kReadWhere),
            "the result has the wrong class");
  }
}

void check_counts(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  const auto results = std::count_if(std::begin(opcode.results), std::end(opcode.results),
                                     [](uint8_t holds) { return holds != 0; });
  require(instr.definition_count == results, "wrong number of definitions");
  const bool keeps = opcode.has(isa::Property::reads_result) ||
                     (results != 0 && (instr.definition().modifiers & kRelative));
  const bool latches = opcode_of(instr) == Opcode::predt || opcode_of(instr) == Opcode::predf;
  require(instr.operand_count == slot_count(opcode) + (keeps || latches),
          "wrong number of operands");
  if (keeps || (opcode.format == Format::resource && opcode.is_atomic())) {
    require(instr.definition().is_tied(), "the result must be tied");
  }
}

void check_move(const Instr& instr) {
  const auto fields = instr.fields<AluFields>();
  const auto has_width = [](Operand operand, isa::Type type) {
    return operand.is_constant() ||
           is_half(operand) == (isa::is_half(type) || type == isa::Type::u8_32);
  };
  const Operand source = instr.operand(0);
  require(has_width(instr.definition(), fields.type) && has_width(source, fields.source_type),
          "a width differs from its type");
  require(!(instr.definition().modifiers & source.modifiers & kRelative),
          "both sides are relative");
  const bool converts_floats = fields.type != fields.source_type &&
                               (isa::is_float(fields.type) || isa::is_float(fields.source_type));
  require(!converts_floats || !reads_first_fiber(instr),
          "a read of the first fiber cannot convert floats");
}

void check_arithmetic(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  const bool scalar = is_shared(instr.definition());
  const bool half = opcode.width == isa::Width::either ? is_half(instr.operand(0))
                                                       : opcode.width == isa::Width::half;
  unsigned immediates = 0;
  unsigned constants = 0;
  unsigned shared = 0;
  for (const Operand& operand : instr.operands()) {
    require(is_half(operand) == half, "the sources have the wrong width");
    require(!operand.is_temp() || !(operand.modifiers & kRelative), "only mov indexes registers");
    require(!scalar || !operand.is_temp() || is_shared(operand),
            "the scalar ALU reads only shared registers");
    immediates += operand.is_constant();
    constants += is_constant_file(operand);
    shared += is_shared(operand) && !scalar;
  }
  if (opcode.category() == isa::Category::alu) {
    require(immediates <= 1 && constants + shared <= 1,
            "too many constants, immediates or shared registers");
  }
  require(opcode.format != Format::special || shared == 0, "a shared source needs a shared result");
}

void check_buffer_access(const adreno::Capabilities& can, const Instr& instr) {
  const auto fields = instr.fields<MemoryFields>();
  const Format format = info(instr).format;
  const bool is_global = format == Format::load_global || format == Format::store_global;
  require(can.has_isam_v || !fields.vector, "this GPU has no isam.v");
  if (format != Format::resource && !is_global) return;
  require(is_global || can.has_buffer_immediate_offsets || fields.offset == 0,
          "this GPU has no immediate offsets into buffers");
  require(can.has_16bit_storage || fields.typed || !isa::is_half(fields.type),
          "this GPU has no 16-bit storage");
  require(can.has_8bit_storage || fields.type != isa::Type::u8, "this GPU has no 8-bit storage");
}

bool has_opcode(const adreno::Capabilities& can, const Instr& instr) {
  switch (opcode_of(instr)) {
    case Opcode::getfiberid:
    case Opcode::getlast:
    case Opcode::brcst_active:
      return can.has_getfiberid;
    case Opcode::sad_s16:
    case Opcode::sad_s32:
      return can.has_sad;
    case Opcode::dp2acc:
    case Opcode::dp4acc:
      return can.has_dp4acc;
    case Opcode::stsc:
      return can.loads_constants_in_preamble;
    default:
      return info(instr).format != Format::quad || can.has_getfiberid;
  }
}

void check_capabilities(const adreno::Capabilities& can, const Instr& instr) {
  require(has_opcode(can, instr), "this GPU lacks the instruction");
  const isa::OpcodeInfo& opcode = info(instr);
  if (opcode.memory == isa::Memory::buffer) check_buffer_access(can, instr);
  if (opcode_of(instr) == Opcode::dp4acc) {
    require(can.has_signed_dp4acc || !instr.fields<AluFields>().high_halves,
            "this GPU's dp4acc has no signed second source");
  }
  if (can.has_scalar_alu) return;
  const bool only_moves = opcode.category() == isa::Category::move;
  require(only_moves || instr.definition_count == 0 || !is_shared(instr.definition()),
          "this GPU has no scalar ALU");
  require(opcode_of(instr) != Opcode::stc || !is_shared(instr.operand(isa::kData)),
          "this GPU stores constants from vector registers");
}

void check_hardware(const Program& program, const Instr& instr) {
  if (opcode_of(instr) == Opcode::end) {
    require(instr.definition_count == 0, "wrong number of definitions");
    for (const Operand output : instr.operands()) {
      require(output.is_temp() && !is_shared(output), "an output must be in vector registers");
    }
    return;
  }
  check_counts(instr);
  check_capabilities(program.gpu->can, instr);
  const Format format = info(instr).format;
  const bool is_arithmetic = format < Format::texture && format != Format::varying;
  require(format != Format::varying || program.stage == Stage::fragment,
          "only fragments have varyings");
  if (format == Format::move) check_move(instr);
  if (format >= Format::alu && is_arithmetic) check_arithmetic(instr);
  if (format == Format::move_mask) {
    require(instr.definition().reg_class() == shared_class(program.wave_size / 32) &&
                !program.may_double,
            "the result must have a bit for each fiber");
  } else if (format >= Format::move && is_arithmetic) {
    for (const auto values :
         {instr.operands().first(slot_count(info(instr))), instr.definitions()}) {
      for (const Operand& value : values) {
        require(is_single(value) || (value.modifiers & kRelative),
                "arithmetic works on one component");
      }
    }
  }
  isa::Instruction machine = to_machine(instr);
  machine.ss &= info(instr).takes_ss();
  isa::encode(program.gpu->generation, machine);
}

class Validator {
 public:
  explicit Validator(const Program& program)
      : program_(program), shared_in_(program.arena().array<uint32_t>(program.temp_count)) {}

  void run(const Block& block) {
    // The condition of a divergent break is written in the block before. Once branches are lowered,
    // any block may be the rest of one that was split.
    const bool goes_on =
        block.kind == backend::BlockKind::break_lanes || !program_.blocks.back().logical;
    if (!goes_on) written_ = 0;
    note_stored_constants(block);
    for (const Vec<Instr*>* list : {&block.phis, &block.instrs}) {
      for (const Instr* instr : *list) {
        try {
          check(block, *instr);
        } catch (const CompileError& error) {
          fail(ErrorKind::internal, "block {}: {}: {}", block.index, print(program_, *instr),
               error.what());
        }
      }
    }
  }

 private:
  static constexpr uint32_t kEverywhere = ~0U;

  void check(const Block& block, const Instr& instr) {
    const Opcode opcode = opcode_of(instr);
    if (opcode == kBranch) {
      require(&instr == block.terminator(), "a branch must be the terminator");
      check_branch(instr);
    } else if (is_macro(opcode)) {
      check_macro(program_, instr);
    } else if (!instr.is_pseudo()) {
      check_hardware(program_, instr);
    }
    require(instr.opcode != backend::kLinearPhi, "a shared temp lives within one block");
    for_each_read(instr, [&](Operand operand, unsigned) { check_read(block, operand); });
    for (const Definition& result : instr.definitions()) {
      if (result.is_special()) written_ |= special_bit(result);
      if (!is_shared(result)) continue;
      require(!is_half(result) || is_single(result), "a shared half temp has one component");
      if (!program_.allocated)
        shared_in_[result.id()] = instr.opcode == backend::kEntry ? kEverywhere : block.index + 1;
    }
  }

  void note_stored_constants(const Block& block) {
    stored_ = {};
    for (const Instr* instr : block.instrs) {
      if (!is_plain_stc(*instr) || instr->operand_count <= isa::kData) continue;
      const auto first = static_cast<uint8_t>(instr->fields<MemoryFields>().offset);
      stored_.add(first, instr->operand(isa::kData).reg_class().word_count());
    }
  }

  static uint32_t special_bit(Operand operand) {
    return 1U << (units_of(operand).first - kFirstSpecialUnit);
  }

  void check_read(const Block& block, Operand operand) const {
    if (is_constant_file(operand)) {
      const unsigned index = operand.data - kFirstConstant;
      require(index >= backend::kMaxFileSize || !stored_.overlaps(index, 1),
              "its block stores the constant");
      require(index < program_.constant_vec4s * kVec4,
              "the constant lies beyond the declared ones");
    } else if (operand.is_special()) {
      require(written_ & special_bit(operand),
              "nothing in its block has written the special register");
    } else if (is_shared(operand) && !program_.allocated) {
      const uint32_t home = shared_in_[operand.id()];
      require(home == block.index + 1 || home == kEverywhere,
              "a shared temp lives within one block");
    }
  }

  const Program& program_;
  std::span<uint32_t> shared_in_;  // By temp: its block, plus one.
  backend::RegisterSet stored_;    // Constants.
  uint32_t written_ = 0;           // Special registers.
};

}  // namespace

void validate_instructions(const Program& program) {
  require(program.first_prefetched <= isa::kRegisterCount &&
              program.prefetched_count <= isa::kRegisterCount - program.first_prefetched,
          "the prefetched registers lie beyond the file");
  const ConstantLoads loads = program.loads;
  require(program.gpu->can.loads_constants_in_preamble ||
              (loads.push_vec4s | loads.immediate_vec4s) == 0,
          "this GPU's driver loads the constants");
  require(loads.push_vec4s <= program.constant_vec4s &&
              loads.immediate_vec4s <= program.constant_vec4s &&
              loads.first_immediate_vec4 <= program.constant_vec4s - loads.immediate_vec4s,
          "the loaded constants lie beyond the declared ones");
  Validator validator(program);
  for (const Block& block : program.blocks) validator.run(block);
}

}  // namespace scoria::ir3
