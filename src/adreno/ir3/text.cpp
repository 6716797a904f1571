#include "adreno/ir3/text.h"

#include "adreno/hw/isa/assembly.h"
#include "adreno/ir3/occupancy.h"
#include "compiler/backend/fields.h"
#include "compiler/backend/text.h"

namespace scoria::ir3 {
namespace {

using backend::FieldParser;
using backend::FieldPrinter;
using backend::Names;

constexpr std::string_view kPseudoNames[] = {"branch",    "elect",          "ballot",
                                             "any",       "read_where",     "scan_clusters",
                                             "terminate", "store_constants"};
constexpr std::string_view kScanNames[] = {"add_u", "min_s", "max_s", "min_u", "max_u", "and_b",
                                           "or_b",  "xor_b", "add_f", "mul_f", "min_f", "max_f"};
static_assert(std::size(kScanNames) == std::size(kScanOpcodes));
constexpr std::string_view kModifierNames[] = {"neg", "abs", "relative"};
constexpr std::string_view kTypeNames[] = {"f16", "f32", "u16", "u32", "s16", "s32", "u8", "u8_32"};
constexpr std::string_view kRoundingNames[] = {"zero", "even", "pos_infinity", "neg_infinity"};
constexpr std::string_view kConditionNames[] = {"lt", "le", "gt", "ge", "eq", "ne"};
constexpr std::string_view kShuffleNames[] = {"", "butterfly", "up",        "down",
                                              "", "",          "rotate_up", "rotate_down"};
constexpr std::string_view kTestNames[] = {"predicate",  "both",    "either",   "any_fiber",
                                           "all_fibers", "elected", "preamble", "otherwise"};
constexpr std::string_view kComponents = "xyzw";
constexpr uint32_t kMaxInvocations = 1024;
// Far above what a compile makes, and far below an overflow.
constexpr uint32_t kMostPrivateBytes = 1 << 26;

// Only moves have types. The payload of other arithmetic may be zero.
struct MoveFields : AluFields {};

void fields(auto& io, AluFields& alu) {
  alu.rounding = io.choice("rounding", alu.rounding, kRoundingNames);
  alu.condition = io.choice("condition", alu.condition, kConditionNames);
  alu.sat = io.flag("sat", alu.sat);
  alu.ei = io.flag("ei", alu.ei);
  alu.mixed_signs = io.flag("mixed_signs", alu.mixed_signs);
  alu.high_halves = io.flag("high_halves", alu.high_halves);
  alu.early = io.flag("early", alu.early);
  alu.element = io.number("element", alu.element);
}

void fields(auto& io, MoveFields& move) {
  move.type = io.choice("type", move.type, kTypeNames, isa::Type::u32);
  move.source_type = io.choice("source_type", move.source_type, kTypeNames, isa::Type::u32);
  fields(io, static_cast<AluFields&>(move));
}

void fields(auto& io, MemoryFields& memory) {
  memory.type = io.choice("type", memory.type, kTypeNames, isa::Type::u32);
  memory.base = io.number("base", memory.base, 0, 3);
  memory.offset = io.number("offset", memory.offset);
  memory.index_shift = io.number("index_shift", memory.index_shift, 0, 2);
  memory.dimensions = io.number("dimensions", memory.dimensions, 1, 3);
  memory.shuffle = io.choice("shuffle", memory.shuffle, kShuffleNames, isa::Shuffle::butterfly);
  memory.nonuniform = io.flag("nonuniform", memory.nonuniform);
  memory.typed = io.flag("typed", memory.typed);
  memory.vector = io.flag("vector", memory.vector);
  memory.uses_a1 = io.flag("uses_a1", memory.uses_a1);
  memory.three_d = io.flag("three_d", memory.three_d);
  memory.arrayed = io.flag("arrayed", memory.arrayed);
  memory.offsets = io.flag("offsets", memory.offsets);
  memory.shadow = io.flag("shadow", memory.shadow);
  memory.projected = io.flag("projected", memory.projected);
  memory.image = io.flag("image", memory.image);
  memory.read_only = io.flag("read_only", memory.read_only);
  memory.is_volatile = io.flag("volatile", memory.is_volatile);
}

void fields(auto& io, ScanFields& scan) {
  scan.combine = io.choice("combine", scan.combine, kScanNames);
}

void fields(auto& io, NopFields& nop) { nop.eq = io.flag("eq", nop.eq); }

void fields(auto& io, BarrierFields& barrier) {
  barrier.fence = io.number("fence", barrier.fence, 0, 4);
}

void fields(auto& io, BranchFields& branch) {
  branch.test = io.choice("test", branch.test, kTestNames);
  branch.flatten = io.flag("flatten", branch.flatten);
  branch.dont_flatten = io.flag("dont_flatten", branch.dont_flatten);
}

void fields(auto& io, Issue& issue) {
  issue.jp = io.flag("jp", issue.jp);
  issue.ss = io.flag("ss", issue.ss);
  issue.sy = io.flag("sy", issue.sy);
  issue.nops = io.number("nops", issue.nops, 0, 2);
  issue.repeat = io.number("repeat", issue.repeat, 0, 3);
}

void fields(auto& io, Program& program) {
  program.stage = io.choice("stage", program.stage, kStageNames);
  program.wave_size = io.number("wave", program.wave_size);
  program.may_double = io.flag("may_double", program.may_double);
  program.workgroup_invocations = io.number("invocations", program.workgroup_invocations, 1);
  program.local_bytes = io.number("local", program.local_bytes);
  program.private_bytes = io.number("private", program.private_bytes);
  program.constant_vec4s = io.number("constants", program.constant_vec4s);
  ConstantLoads& loads = program.loads;
  loads.push_vec4s = io.number("load_push", loads.push_vec4s);
  loads.first_immediate_vec4 = io.number("first_immediate", loads.first_immediate_vec4);
  loads.immediate_vec4s = io.number("load_immediates", loads.immediate_vec4s);
  program.first_prefetched = io.number("first_prefetched", program.first_prefetched);
  program.prefetched_count = io.number("prefetched", program.prefetched_count);
  Usage& usage = program.usage;
  usage.registers = io.number("registers", usage.registers);
  usage.first_reserved = io.number("first_reserved", usage.first_reserved);
  usage.shared_slots = io.number("shared_slots", usage.shared_slots);
  usage.private_slots = io.number("private_slots", usage.private_slots);
  usage.branch_stack = io.number("branch_stack", usage.branch_stack);
  usage.reads_varyings = io.flag("reads_varyings", usage.reads_varyings);
  usage.early_preamble = io.flag("early_preamble", usage.early_preamble);
}

// Calls `function` with the default fields of the opcode, if it has any.
void with_fields_of(const Instr& instr, auto&& function) {
  const isa::Format format = info(instr).format;
  if (opcode_of(instr) == kBranch) {
    function(BranchFields{});
  } else if (opcode_of(instr) == kScanClusters) {
    function(ScanFields{});
  } else if (opcode_of(instr) == Opcode::nop) {
    function(NopFields{});
  } else if (format == isa::Format::barrier) {
    function(BarrierFields{});
  } else if (format >= isa::Format::texture || opcode_of(instr) == kStoreConstants) {
    function(MemoryFields{});
  } else if (format >= isa::Format::alu) {
    function(AluFields{});
  } else if (format == isa::Format::move || format == isa::Format::multi_move) {
    function(MoveFields{});
  }
}

// It touches only the opcode and the payload.
void payload_fields(auto& io, Instr& instr) {
  with_fields_of(instr, [&]<typename Fields>(Fields) {
    auto value = instr.fields<Fields>();
    fields(io, value);
    instr.set_fields(value);
  });
  Issue issue = issue_of(instr);
  fields(io, issue);
  set_issue(instr, issue);
}

class Syntax final : public backend::TargetSyntax {
 public:
  std::string_view opcode_name(uint16_t opcode) const override {
    if (opcode >= isa::kOpcodeCount) return kPseudoNames[opcode - isa::kOpcodeCount];
    return isa::kOpcodeTable[opcode].name;
  }

  std::optional<uint16_t> find_opcode(std::string_view name) const override {
    for (size_t index = 0; index < std::size(kPseudoNames); ++index) {
      if (kPseudoNames[index] == name) return isa::kOpcodeCount + index;
    }
    const std::optional<Opcode> opcode = isa::find_opcode(name);
    return opcode ? std::optional(number_of(*opcode)) : std::nullopt;
  }

  std::string special_name(uint32_t number) const override {
    if (number == isa::kA0 || number == isa::kA1) return fmt::format("a{}.x", number - isa::kA0);
    if (number < kFirstConstant) return isa::register_name(number, false);
    const uint32_t index = number - kFirstConstant;
    return fmt::format("c{}.{}", index / kVec4, kComponents[index % kVec4]);
  }

  std::optional<uint32_t> find_special(std::string_view name) const override {
    const size_t dot = name.find('.');
    if (dot == 0 || dot == std::string_view::npos || dot + 2 != name.size()) return std::nullopt;
    const std::optional<uint64_t> vec4 = parse_unsigned(name.substr(1, dot - 1));
    const size_t component = kComponents.find(name.back());
    if (!vec4 || *vec4 >= kMaxConstantVec4s || component == std::string_view::npos)
      return std::nullopt;
    if (name[0] == 'c') return kFirstConstant + *vec4 * kVec4 + component;
    if (name[0] == 'p' && *vec4 == 0) return isa::kFirstPredicate + component;
    if (name == "r63.x") return isa::kNoRegister;
    if (name[0] == 'a' && *vec4 <= 1 && component == 0) return isa::kA0 + *vec4;
    return std::nullopt;
  }

  Names modifier_names() const override { return kModifierNames; }

  std::string print_fields(const Instr& instr) const override {
    FieldPrinter printer;
    Instr header = instr;
    payload_fields(printer, header);
    return printer.text();
  }

  void parse_fields(Scanner& scanner, Instr& instr) const override {
    with_fields_of(instr, [&](auto defaults) { instr.payload = pack(defaults); });
    FieldParser parser(scanner);
    parser.read_line([&] { payload_fields(parser, instr); });
    instr.removable = !has_side_effects(instr);
  }
};

void check_amounts(const Scanner& scanner, const Program& program) {
  const Usage& usage = program.usage;
  const auto check = [&](const char* name, uint32_t amount, uint32_t most) {
    if (amount > most) scanner.error("{} is out of range for {}", amount, name);
  };
  check("local", program.local_bytes, program.gpu->local_memory_bytes);
  check("private", program.private_bytes, kMostPrivateBytes);
  check("constants", program.constant_vec4s, kMaxConstantVec4s);
  check("registers", usage.registers, isa::kRegisterCount);
  check("first_reserved", usage.first_reserved, isa::kRegisterCount);
  check("shared_slots", usage.shared_slots, isa::kRegisterCount);
  check("private_slots", usage.private_slots, kMostPrivateBytes);
}

// Before the branches are lowered, a marker follows it.
void check_end(const Program& program, backend::Form form) {
  const Block& last = program.blocks.back();
  const uint32_t following = form == backend::Form::laid_out ? 0 : 1;
  backend::require_of_text(
      last.instrs.size() > following &&
          opcode_of(*last.instrs[last.instrs.size() - 1 - following]) == Opcode::end,
      last, "the program's last instruction must be `end`");
}

void check_laid_out(const Block& block) {
  backend::require_of_text(!block.instrs.empty(), block, "it is empty");
  for (const Instr* instr : block.instrs) {
    backend::require_of_text(instr->opcode < isa::kOpcodeCount, block,
                             "it has a pseudo-instruction that is gone after this pass");
    backend::require_of_text(
        info(*instr).format != isa::Format::branch ||
            (instr == block.instrs.back() && block.successors.scalar.size() != 0),
        block, "a branch must end a block that has a successor");
  }
}

void check_structured(const Block& block) {
  const Instr* terminator = block.terminator();
  backend::require_of_text(!terminator || opcode_of(*terminator) == kBranch, block,
                           "its terminator must be `branch`");
  for (const Instr* instr : block.instrs) {
    backend::require_of_text(info(*instr).format != isa::Format::branch, block,
                             "it has a branch of the hardware before the pass `branches`");
  }
}

Program parse_header(Arena& arena, Scanner& scanner) {
  scanner.next_line();
  scanner.expect("program");
  const std::string_view name = scanner.word();
  const adreno::Gpu* gpu = adreno::find_gpu(name);
  if (!gpu) scanner.error("unknown GPU '{}'", name);
  Program program(arena, *gpu);
  FieldParser parser(scanner);
  parser.read_line([&] { fields(parser, program); });
  if (program.wave_size != kSingleWave && program.wave_size != kDoubleWave) {
    scanner.error("a wave has {} or {} fibers", kSingleWave, kDoubleWave);
  }
  if (program.workgroup_invocations == 0 || program.workgroup_invocations > kMaxInvocations) {
    scanner.error("a workgroup has 1 to {} invocations", kMaxInvocations);
  }
  check_amounts(scanner, program);
  return program;
}

}  // namespace

std::string print(const Program& program) {
  FieldPrinter printer;
  Program header = program;
  fields(printer, header);
  return fmt::format("program {} {}\n{}{}", program.gpu->name, printer.text(),
                     backend::print_data(program.constant_data),
                     backend::print_program(program, Syntax()));
}

std::string print(const Program& program, const Instr& instr) {
  return backend::print_instr(program, instr, Syntax());
}

void check_text(const Program& program, backend::Form form) {
  backend::check_text_shape(program, form);
  if (form == backend::Form::laid_out) {
    for (const Block& block : program.blocks) check_laid_out(block);
  } else {
    for (const File file : backend::kFiles) backend::check_text_constructs(program, file);
    backend::check_text_markers(program);
    for (const Block& block : program.blocks) check_structured(block);
  }
  check_end(program, form);
}

Program parse(Arena& arena, std::string_view text) {
  Scanner scanner(text);
  Program program = parse_header(arena, scanner);
  program.constant_data = backend::parse_data(arena, scanner);
  backend::parse_program(scanner, Syntax(), program);
  return program;
}

}  // namespace scoria::ir3
