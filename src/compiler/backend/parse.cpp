#include <algorithm>

#include "compiler/backend/names.h"
#include "compiler/backend/text.h"

namespace scoria::backend {
namespace {

std::optional<unsigned> find_name(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<unsigned>(found - names.begin());
}

class Parser {
 public:
  Parser(Scanner& scanner, const TargetSyntax& syntax, Program& program)
      : scanner_(scanner), syntax_(syntax), program_(program), classes_(program.arena()) {}

  void run() {
    if (scanner_.accept("allocated")) {
      program_.allocated = true;
      scanner_.next_line();
    }
    scanner_.expect("block");
    parse_header();
    while (scanner_.next_line()) {
      if (scanner_.accept("block")) {
        parse_header();
      } else {
        parse_instr();
      }
    }
    for (const auto& [operand, line] : unclassed_) give_class(*operand, line);
    for (const Block& block : program_.blocks) {
      for (const File file : kFiles) link_predecessors(block, file);
    }
  }

 private:
  unsigned parse_name(std::span<const std::string_view> names, const char* what) {
    const std::string_view name = scanner_.word();
    const std::optional<unsigned> index = find_name(names, name);
    if (!index) scanner_.error("unknown {} '{}'", what, name);
    return *index;
  }

  bool accept_key(std::string_view key) {
    if (!scanner_.accept(key)) return false;
    scanner_.expect("=");
    return true;
  }

  void parse_header() {
    Block& block = program_.add_block();
    header_lines_.push_back(scanner_.line_number());
    if (scanner_.integer() != block.index) scanner_.error("expected block {}", block.index);
    while (!scanner_.at_end_of_line()) {
      if (scanner_.accept("divergent")) {
        block.divergent = true;
      } else if (accept_key("opener")) {
        block.opener = scanner_.integer_up_to(block.index);
      } else if (accept_key("depth")) {
        block.loop_depth = static_cast<uint16_t>(scanner_.integer_up_to(UINT16_MAX));
      } else if (accept_key("branch")) {
        block.branch = static_cast<Branch>(parse_name(kBranchNames, "branch"));
      } else if (accept_key("logical")) {
        parse_blocks(block.predecessors.vector);
      } else if (accept_key("linear")) {
        parse_blocks(block.predecessors.scalar);
      } else {
        block.kind = static_cast<BlockKind>(parse_name(kBlockKindNames, "kind of block"));
      }
    }
    block.logical = block.index == 0 || !block.predecessors.vector.empty();
  }

  void parse_blocks(Vec<uint32_t>& list) {
    do {
      list.push_back(scanner_.integer_up_to(UINT32_MAX));
    } while (scanner_.accept(","));
  }

  void link_predecessors(const Block& block, File file) {
    const unsigned line = header_lines_[block.index];
    for (uint32_t i = 0; i < block.predecessors[file].size(); ++i) {
      const uint32_t from = block.predecessors[file][i];
      if (from >= program_.blocks.size()) {
        fail(ErrorKind::invalid_input, "{}: there is no block {}", line, from);
      }
      Successors& successors = program_.blocks[from].successors[file];
      if (successors.count == successors.blocks.size()) {
        fail(ErrorKind::invalid_input, "{}: block {} has too many successors", line, from);
      }
      successors.blocks[successors.count] = block.index;
      successors.phi_operands[successors.count++] = i;
    }
  }

  void parse_instr() {
    std::vector<Definition> definitions;
    std::vector<Operand> operands;
    const bool starts_undef = scanner_.accept("undef");
    if (starts_undef || scanner_.peek() == '%' || scanner_.peek() == '$') {
      definitions.push_back(parse_value(true, starts_undef));
      while (scanner_.accept(","))
        definitions.push_back(parse_value(true, scanner_.accept("undef")));
      scanner_.expect("=");
    }
    const uint16_t opcode = parse_opcode();
    if (!scanner_.at_end_of_line() && scanner_.peek() != '|' && scanner_.peek() != '!') {
      do {
        operands.push_back(parse_value(false, scanner_.accept("undef")));
      } while (scanner_.accept(","));
    }
    Instr* instr = program_.create(opcode, definitions, operands);
    if (scanner_.accept("!")) instr->location = scanner_.integer_up_to(UINT32_MAX);
    scanner_.accept("|");
    if (!instr->is_pseudo()) syntax_.parse_fields(scanner_, *instr);
    if (opcode == kSpill || opcode == kReload) parse_slot(*instr);
    for (Operand& operand : instr->operands()) {
      if (operand.is_temp() && operand.size() == 0) {
        unclassed_.emplace_back(&operand, scanner_.line_number());
      }
    }
    Block& block = program_.blocks.back();
    (opcode <= kLinearPhi ? block.phis : block.instrs).push_back(instr);
  }

  uint16_t parse_opcode() {
    const std::string_view name = scanner_.word();
    if (const auto pseudo = find_name(kPseudoNames, name)) return static_cast<uint16_t>(*pseudo);
    const std::optional<uint16_t> opcode = syntax_.find_opcode(name);
    if (!opcode) scanner_.error("unknown instruction '{}'", name);
    return *opcode;
  }

  void parse_slot(Instr& instr) {
    const bool is_spill = instr.opcode == kSpill;
    if (instr.operand_count != is_spill || instr.definition_count == is_spill ||
        instr.operand_count + instr.definition_count != 1) {
      scanner_.error("a spill reads one value, and a reload defines one");
    }
    scanner_.expect("slot");
    scanner_.expect("=");
    SpillFields fields = {scanner_.integer_up_to(Temp::kMaxId), 0};
    if (is_spill) scanner_.expect("as");
    if (is_spill || scanner_.accept("as")) {
      scanner_.expect("%");
      fields.value = parse_id();
    }
    instr.set_fields(fields);
  }

  uint32_t parse_id() {
    const uint32_t id = scanner_.integer_up_to(Temp::kMaxId);
    program_.temp_count = std::max(program_.temp_count, id + 1);
    return id;
  }

  Operand parse_value(bool defined, bool is_undef) {
    Operand value;
    if (is_undef) {
      value = Operand::undef(parse_class(scalar_class(1)));
    } else if (scanner_.accept("%")) {
      value = parse_temp(defined);
    } else if (scanner_.accept("$")) {
      const std::string_view name = scanner_.word();
      const std::optional<uint32_t> number = syntax_.find_special(name);
      if (!number) scanner_.error("unknown special register '{}'", name);
      value = Operand::special(*number, parse_class(scalar_class(1)));
    } else {
      const auto number = static_cast<int64_t>(scanner_.integer());
      if (number < INT32_MIN || number > UINT32_MAX) scanner_.error("{} exceeds 32 bits", number);
      value = Operand::constant(static_cast<uint32_t>(number), parse_class(scalar_class(1)));
    }
    if (scanner_.accept("{")) {
      while (!scanner_.accept("}")) parse_attribute(value);
    }
    return value;
  }

  Operand parse_temp(bool defined) {
    const uint32_t id = parse_id();
    const RegClass reg_class = parse_class(RegClass());
    if (defined) {
      if (reg_class.size() == 0) scanner_.error("the definition of %{} needs a class", id);
      if (id >= classes_.size()) classes_.resize(id + 1);
      classes_[id] = reg_class;
    }
    Operand value = Temp(id, reg_class);
    if (program_.allocated) {
      scanner_.expect("@");
      value.reg = parse_register();
    }
    return value;
  }

  void give_class(Operand& operand, unsigned line) {
    const uint32_t id = operand.id();
    if (id >= classes_.size() || classes_[id].size() == 0) {
      fail(ErrorKind::invalid_input, "{}: %{} is never defined", line, id);
    }
    operand.data = Operand(Temp(id, classes_[id])).data;
  }

  RegClass parse_class(RegClass otherwise) {
    if (!scanner_.accept(":")) return otherwise;
    const std::string_view name = scanner_.word();
    const bool is_half = name.substr(1).starts_with('h');
    const uint64_t count = parse_unsigned(name.substr(is_half ? 2 : 1)).value_or(0);
    const unsigned most = RegClass::kMaxSize / (is_half ? 1 : kHalvesPerWord);
    if (!names_file(name) || count == 0 || count > most) scanner_.error("'{}' is no class", name);
    const File file = name[0] == 'v' ? File::vector : File::scalar;
    return is_half ? RegClass::halves(file, count) : RegClass::words(file, count);
  }

  static bool names_file(std::string_view name) { return name[0] == 'v' || name[0] == 's'; }

  uint16_t parse_register() {
    const std::string_view name = scanner_.word();
    const bool is_high = name.ends_with(".h");
    const uint64_t number =
        parse_unsigned(name.substr(1, name.size() - (is_high ? 3 : 1))).value_or(kMaxFileSize);
    if (!names_file(name) || number >= kMaxFileSize / kHalvesPerWord) {
      scanner_.error("'{}' is no register", name);
    }
    return static_cast<uint16_t>(number * kHalvesPerWord + is_high);
  }

  void parse_attribute(Operand& value) {
    const std::string_view name = scanner_.word();
    if (name == "kill") {
      value.kill = true;
    } else if (name == "early") {
      value.early_clobber = true;
    } else if (const auto constraint = find_name(kConstraintNames, name)) {
      if (!value.is_temp()) scanner_.error("only a temp can have a constraint");
      value = parse_constraint(value, static_cast<Constraint>(*constraint));
    } else if (const auto bit = find_name(syntax_.modifier_names(), name)) {
      value.modifiers |= 1U << *bit;
    } else {
      scanner_.error("unknown attribute '{}'", name);
    }
  }

  Operand parse_constraint(const Operand& value, Constraint constraint) {
    const bool names_operand = constraint >= Constraint::prefer_operand;
    if (names_operand || !program_.allocated) scanner_.expect("=");
    if (names_operand) {
      const uint32_t index = scanner_.integer_up_to(Operand::kMaxOperandIndex);
      return constraint == Constraint::tied ? value.tied_to(index)
                                            : value.preferring_operand(index);
    }
    const unsigned position = program_.allocated ? value.reg : parse_register();
    return constraint == Constraint::fixed ? value.fixed_at(position)
                                           : value.preferring_register(position);
  }

  Scanner& scanner_;
  const TargetSyntax& syntax_;
  Program& program_;
  Vec<RegClass> classes_;
  std::vector<std::pair<Operand*, unsigned>> unclassed_;  // With their lines.
  std::vector<unsigned> header_lines_;
};

}  // namespace

std::span<const uint32_t> parse_data(Arena& arena, Scanner& scanner) {
  Vec<uint32_t> words(arena);
  while (scanner.next_line() && scanner.accept("data")) {
    do {
      words.push_back(scanner.integer_up_to(UINT32_MAX));
    } while (scanner.accept(","));
  }
  return {words.begin(), words.end()};
}

void parse_program(Scanner& scanner, const TargetSyntax& syntax, Program& program) {
  Parser(scanner, syntax, program).run();
}

}  // namespace scoria::backend
